package dev.sluice.store.sql;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * Lends Flyway an open transaction that it cannot end. Left alone it would use two connections and keep settings on
 * them between transactions, which a pooler hands to other clients.
 */
final class OneTransaction extends PGSimpleDataSource {
    private static final long serialVersionUID = 1;
    private static final Set<String> ENDINGS = Set.of("setAutoCommit", "commit", "rollback", "close");

    private final transient Connection connection;

    OneTransaction(Connection connection) {
        this.connection = connection;
    }

    @Override
    public Connection getConnection() {
        return (Connection) Proxy.newProxyInstance(
                OneTransaction.class.getClassLoader(), new Class<?>[] {Connection.class}, this::call);
    }

    private @Nullable Object call(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
        try {
            return ENDINGS.contains(method.getName()) ? null : method.invoke(connection, arguments);
        } catch (InvocationTargetException failure) {
            throw failure.getTargetException();
        }
    }
}
