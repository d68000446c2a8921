import { headersOf, jsonOf, send, userPath } from "../api.js";

const ANSWER_MS = 15_000;

/** Like `call`, but it gives up: on a phone that has left its network, a request can hang. */
export async function ask(session, method, route, body) {
  const response = await send(userPath(session, route), {
    method,
    headers: { "Content-Type": "application/json", ...headersOf(session) },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(ANSWER_MS),
  });
  return jsonOf(response, method);
}
