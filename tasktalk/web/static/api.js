// The server's HTTP routes.

import { readEvents } from "./sse.js";

const UNREACHABLE = "TaskTalk can’t be reached. Check your connection, and that it is running.";
const CUT_OFF = "The connection dropped before the reply was finished.";

/** Its message is for the person to read. Status 0: the server gave no answer. */
export class ApiError extends Error {
  constructor(message, status = 0) {
    super(message);
    this.status = status;
  }

  get temporary() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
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

export function bearer(session) {
  return { Authorization: `Bearer ${session.token}` };
}

/** Calls one of the user's own routes, and returns its JSON. */
export async function call(session, method, route, body) {
  const response = await sendJson(method, userPath(session, route), body, bearer(session));
  return response.json().catch(() => {
    throw new ApiError(UNREACHABLE);
  });
}

export function postJson(path, body, headers) {
  return sendJson("POST", path, body, headers);
}

function sendJson(method, path, body, headers = {}) {
  if (body === undefined) return send(path, { method, headers });
  const typed = { "Content-Type": "application/json", ...headers };
  return send(path, { method, headers: typed, body: JSON.stringify(body) });
}

/** Like `fetch`, but whatever is not a success throws an ApiError. */
export async function send(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new ApiError(UNREACHABLE);
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => null);
  const message = problem?.detail ?? `The server answered with error ${response.status}.`;
  throw new ApiError(message, response.status);
}

/** One turn. Passes on the reply's text as it grows, and returns the whole response. */
export async function streamChat(session, request, onText) {
  const response = await postJson(userPath(session, "chat"), request, {
    Accept: "text/event-stream",
    ...bearer(session),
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
  throw new ApiError(CUT_OFF);
}
