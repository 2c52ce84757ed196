// The HTTP call that jobs and loads make: node:http with kept connections, because fetch costs several times as much.
import http from "node:http";

export const AT_ONCE = 100;
export const ATTEMPTS = 12;

const agent = new http.Agent({ keepAlive: true, maxSockets: AT_ONCE });

/** Gives the answer's text. Any status but 2xx is an error. */
export function post(url, headers, body) {
  return new Promise((resolve, reject) => {
    http
      .request(url, { method: "POST", agent, headers: { "Content-Type": "application/json", ...headers } }, (reply) => {
        let text = "";
        reply.setEncoding("utf8").on("data", (part) => {
          text += part;
        });
        reply.on("error", reject);
        reply.on("end", () =>
          reply.statusCode < 300 ? resolve(text) : reject(new Error(`${reply.statusCode} ${text}`)),
        );
      })
      .on("error", reject)
      .end(JSON.stringify(body));
  });
}
