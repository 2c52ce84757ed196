/** @import { IncomingMessage } from "node:http" */

/**
 * Gives the fields of each whole server-sent event, until the stream ends, breaks or goes silent.
 *
 * @param {IncomingMessage} stream
 */
export async function* eventsIn(stream) {
  /** @type {Record<string, string>} */
  let fields = {};
  let unfinished = "";
  try {
    for await (const chunk of stream.setEncoding("utf8")) {
      const lines = (unfinished + chunk).split("\n");
      unfinished = lines.pop() ?? "";
      for (const line of lines) {
        const [name] = line.split(":", 1);
        if (line.trim()) {
          fields[name] = line.slice(name.length + 1).trim();
        } else if (fields.data) {
          yield fields;
          fields = {};
        }
      }
    }
  } catch {
    // To open it again shows what is wrong.
  }
}
