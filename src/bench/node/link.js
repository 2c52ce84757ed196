// A slow link: passes bytes on after a delay. Arguments: the port to listen on, the server's, and the ms each way.
import net from "node:net";

const [port, serverPort, millis] = process.argv.slice(2).map(Number);

function forward(from, to) {
  from.on("data", (bytes) => setTimeout(() => to.write(bytes), millis));
  from.on("close", () => setTimeout(() => to.end(), millis));
  from.on("error", () => from.destroy());
}

net
  .createServer({ noDelay: true }, (client) => {
    const server = net.connect({ host: "127.0.0.1", port: serverPort, noDelay: true });
    forward(client, server);
    forward(server, client);
  })
  .listen(port, "127.0.0.1");
