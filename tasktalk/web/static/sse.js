/** Reads server-sent events whose data is JSON. `EventSource` can neither POST nor send a token. */
export async function* readEvents(body) {
  let name = "message";
  let data = [];
  for await (const line of readLines(body)) {
    const [, field, value] = /^([^:]*):? ?(.*)$/s.exec(line);
    if (field === "event") name = value;
    if (field === "data") data.push(value);
    if (line === "") {
      if (data.length) yield { name, data: JSON.parse(data.join("\n")) };
      name = "message";
      data = [];
    }
  }
}

async function* readLines(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unfinished + chunk.value).split(/\r?\n/);
    unfinished = lines.pop();
    yield* lines;
  }
}
