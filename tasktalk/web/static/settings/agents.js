// The language models that the person can put questions to.

import { ApiError } from "../api.js";
import { confirm, openDialog } from "../dialog.js";
import { element } from "../dom.js";
import { row } from "./section.js";

export const agents = { title: "Text agents", build };

const PROVIDERS = {
  openai: { label: "OpenAI-compatible", endpoint: "https://api.openai.com/v1" },
  azure: { label: "Azure OpenAI", endpoint: "https://NAME.openai.azure.com" },
  gemini: { label: "Gemini", endpoint: "Google’s own" },
};

const FIELDS = {
  name: ["Name", { required: "", maxlength: 60, dir: "auto", placeholder: "Researcher" }],
  description: ["Description", { maxlength: 500, dir: "auto" }],
  provider: ["Provider"],
  endpoint: ["Endpoint", { type: "url", maxlength: 500 }],
  key: ["Key", { type: "password", autocomplete: "new-password" }],
  model: ["Model or deployment", { maxlength: 200, autocapitalize: "off" }],
  api_version: ["API version", { maxlength: 200 }],
  max_tokens: ["Token limit", { type: "number", min: 1, max: 100000 }],
  temperature: ["Temperature", { type: "number", min: 0, max: 2, step: "any" }],
};

function build(section) {
  const advice = "Add a language model, then say “ask Researcher which tent to buy”.";
  const hint = element("p", { class: "hint" }, advice);
  const rows = element("ul", { class: "rows" });
  const status = element("p", { class: "hint", role: "status", dir: "auto" });
  const add = section.button("Add an agent", {}, () => edit(section, {}));
  section.body.append(hint, rows, status, add);

  return async () => {
    const answer = await section.call("GET", "agents");
    rows.replaceChildren(...answer.agents.map((agent) => agentRow(section, agent, status)));
    hint.hidden = answer.agents.length > 0;
  };
}

function agentRow(section, agent, status) {
  const { id, name } = agent;
  const button = (verb, work) =>
    section.button(verb, { class: "quiet", "aria-label": `${verb} ${name}` }, work);
  const test = button("Test", async () => {
    let message = "";
    status.textContent = `Asking ${name}…`;
    try {
      ({ message } = await section.call("POST", `agents/${id}/test`));
    } finally {
      status.textContent = message;
    }
  });
  const remove = button("Delete", async () => {
    if (await confirm(`Delete ${name}?`, "Its key is forgotten. Its answers stay.", "Delete")) {
      await section.call("DELETE", `agents/${id}`);
    }
  });
  const change = button("Edit", () => edit(section, agent));
  return row(name, agent.description || PROVIDERS[agent.provider].label, test, change, remove);
}

/** Resolves when its dialog closes. */
function edit(section, agent) {
  const fields = Object.entries(FIELDS).map(([name, [label, attributes]]) => {
    const input = attributes
      ? element("input", { type: "text", name, value: agent[name] ?? "", ...attributes })
      : providerChoice(agent.provider);
    return element("label", { class: "field" }, label, input);
  });
  const problem = element("p", { class: "problem", role: "alert" });
  const save = element("button", {}, "Save");
  const form = element("form", { class: "stack" }, ...fields, problem, save);
  const { provider, endpoint, key } = form.elements;
  const keepsKey = () =>
    agent.has_key && provider.value === agent.provider && endpoint.value === (agent.endpoint ?? "");
  const advise = () => {
    endpoint.placeholder = PROVIDERS[provider.value].endpoint;
    key.placeholder = keepsKey() ? "Saved; type to replace it" : "";
  };
  form.addEventListener("input", advise);
  advise();

  const dialog = openDialog(agent.id ? `Edit ${agent.name}` : "Add an agent", form);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const body = valuesOf(form);
    if (!body.key && keepsKey()) delete body.key;
    save.disabled = true;
    try {
      await section.call(...(agent.id ? ["PATCH", `agents/${agent.id}`] : ["POST", "agents"]), body);
      dialog.close();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      problem.textContent = error.message;
    }
    save.disabled = false;
  });
  return new Promise((resolve) => dialog.addEventListener("close", resolve));
}

function providerChoice(chosen = "openai") {
  const options = Object.entries(PROVIDERS).map(([value, { label }]) =>
    element("option", { value }, label),
  );
  return Object.assign(element("select", { name: "provider" }, ...options), { value: chosen });
}

function valuesOf(form) {
  const values = Array.from(new FormData(form), ([name, text]) => {
    const isNumber = FIELDS[name][1]?.type === "number";
    return [name, text === "" ? null : isNumber ? Number(text) : text];
  });
  return { ...Object.fromEntries(values), description: form.elements.description.value };
}
