// The server's HTTP routes.

import { Emitter } from "./dom.js";
import { language, t } from "./labels/labels.js";
import { readEvents } from "./sse.js";

/** Emits `reached` whenever the server is heard from, and `writing` before a `call` that writes. */
export const traffic = new Emitter();

/** Its message is for the person to read. Status 0: the server gave no answer. */
export class ApiError extends Error {
  /** `afterwards` takes the message's place once the server is heard from again. */
  constructor(message, status = 0, afterwards = message) {
    super(message);
    this.status = status;
    this.afterwards = afterwards;
  }

  get temporary() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

/** For a request with no answer. A write may have been stored all the same. */
export function unanswered(method = "GET") {
  const unreachable = t`TaskTalk can’t be reached. Check your connection, and that it is running.`;
  if (method === "GET") return new ApiError(unreachable, 0, t`That did not load. Try again.`);
  const unsure = t`No answer came, so this may or may not have been done.`;
  return new ApiError(`${unreachable} ${unsure}`, 0, unsure);
}

export function userPath(session, route) {
  return `/api/${encodeURIComponent(session.userId)}/${route}`;
}

export function localTimezone() {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  return timeZone === "Etc/Unknown" ? undefined : timeZone;
}

/** Not `crypto.randomUUID`, which a page served over plain HTTP lacks. */
export function newRequestId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function headersOf(session) {
  return { Authorization: `Bearer ${session.token}`, "Accept-Language": language };
}

/** Calls one of the user's own routes, and returns its JSON. */
export async function call(session, method, route, body) {
  if (method !== "GET") traffic.emit("writing");
  const response = await sendJson(method, userPath(session, route), body, headersOf(session));
  return jsonOf(response, method);
}

/** Calls a route that needs no token, and returns its JSON. */
export async function callPublic(route, body) {
  const response = await sendJson("POST", `/api/${route}`, body, { "Accept-Language": language });
  return jsonOf(response, "POST");
}

export function jsonOf(response, method) {
  return response.json().catch(() => {
    throw unanswered(method);
  });
}

function sendJson(method, path, body, headers) {
  if (body === undefined) return send(path, { method, headers });
  const typed = { "Content-Type": "application/json", ...headers };
  return send(path, { method, headers: typed, body: JSON.stringify(body) });
}

/** Like `fetch`, but whatever is not a success throws an ApiError. */
export async function send(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw unanswered(options?.method);
  });
  if (response.ok) {
    traffic.emit("reached");
    return response;
  }
  const problem = await response.json().catch(() => null);
  const message = problem?.detail ?? t`The server answered with error ${response.status}.`;
  throw new ApiError(message, response.status);
}

/** One turn. Passes on the reply's text as it grows, and returns the whole response. */
export async function streamChat(session, request, onText) {
  traffic.emit("writing");
  const response = await sendJson("POST", userPath(session, "chat"), request, {
    Accept: "text/event-stream",
    ...headersOf(session),
  });
  let text = "";
  try {
    for await (const { name, data } of readEvents(response.body)) {
      if (name === "delta") onText((text += data.text));
      if (name === "error") throw new ApiError(data.message, data.status);
      if (name === "done") return data;
    }
  } catch (error) {
    if (error instanceof ApiError) throw error;
  }
  throw new ApiError(t`The connection dropped before the reply was finished.`);
}
