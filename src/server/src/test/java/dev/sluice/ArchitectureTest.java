package dev.sluice;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noFields;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.sluice.store.JobStore;
import dev.sluice.store.Locks;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
    private static final JavaClasses SLUICE = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("testkit"))
            // What only an application uses.
            .withImportOption(
                    location -> !location.matches(Pattern.compile(".*/dev/sluice/(client|embedded|application)/.*")))
            .importPackages("dev.sluice");

    @ParameterizedTest
    @CsvSource({
        "job, job",
        "address, job",
        "store, job address",
        "engine, job store",
        "service, job address store engine",
        "worker, job store engine service",
        "message, job store engine service",
        "schedule, job store engine service",
        "outbox, job store engine service",
        "queue, job engine service core quarkus consumer",
        "settings, job",
        "access, job settings",
        "budget, job engine core quarkus",
        "outbound, job address quarkus settings",
        "handler, job service quarkus settings outbound",
        "sqs, job store engine service worker message core quarkus settings access"
    })
    void packageUsesOnlyThoseBelowIt(String name, String below) {
        String[] allowed = Stream.of((name + " " + below).split(" ", -1))
                .map(ArchitectureTest::tree)
                .toArray(String[]::new);
        noClasses()
                .that()
                .resideInAPackage(tree(name))
                .should()
                .dependOnClassesThat(resideInAPackage("dev.sluice..").and(resideOutsideOfPackages(allowed)))
                .check(SLUICE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"api", "dashboard", "health", "handler", "sqs", "trace"})
    void nothingImportsAnOuterPackage(String name) {
        noClasses()
                .that()
                .resideOutsideOfPackage(tree(name))
                .should()
                .dependOnClassesThat()
                .resideInAPackage(tree(name))
                .check(SLUICE);
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("dev.sluice.(*)..").should().beFreeOfCycles().check(SLUICE);
    }

    @Test
    void noTwoClassesHaveOneName() {
        assertThat(SLUICE.stream()
                        .filter(JavaClass::isTopLevelClass)
                        .map(JavaClass::getSimpleName)
                        .filter(name -> !name.equals("package-info")))
                .doesNotHaveDuplicates();
    }

    @Test
    void jobTypesKnowNothingOfEachOther() {
        slices().matching("dev.sluice.handler.(*)..")
                .should()
                .notDependOnEachOther()
                .check(SLUICE);
    }

    @Test
    void onlyTheChoiceOfAStoreSeesPastTheSeam() {
        noClasses()
                .that()
                .resideOutsideOfPackages(tree("store.sql"), tree("store.memory"))
                .and()
                .doNotHaveSimpleName("StoreChoice")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(tree("store.sql"), tree("store.memory"), "java.sql..")
                .check(SLUICE);
    }

    @Test
    void everyWriteGoesThroughTheGroupCommit() {
        noClasses()
                .that()
                .doNotHaveFullyQualifiedName("dev.sluice.engine.Committer")
                .should()
                .callMethod(JobStore.class, "write", Locks.class, Function.class)
                .check(SLUICE);
    }

    /** A native image runs static initialisers at build time, so every process would draw the same numbers. */
    @Test
    void noRandomSourceIsStatic() {
        noFields()
                .that()
                .areStatic()
                .should()
                .haveRawType(assignableTo(RandomGenerator.class))
                .check(SLUICE);
    }

    @Test
    void everyPackageIsCheckedForNulls() {
        assertThat(SLUICE).allMatch(each -> each.getPackage().isAnnotatedWith(NullMarked.class));
    }

    private static String tree(String name) {
        return "dev.sluice." + name + "..";
    }
}
