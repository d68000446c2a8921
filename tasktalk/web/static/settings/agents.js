// The language models that the person can put questions to.

import { confirm, openDialog } from "../dialog.js";
import { element } from "../dom.js";
import { t } from "../labels/labels.js";
import { showProblem } from "../shell/notice.js";
import { row } from "../shell/parts.js";

export const agents = { title: t`Text agents`, build };

const PROVIDERS = {
  openai: { label: t`OpenAI-compatible`, endpoint: "https://api.openai.com/v1" },
  azure: { label: "Azure OpenAI", endpoint: "https://NAME.openai.azure.com" },
  gemini: { label: "Gemini", endpoint: t`Google’s own` },
};

const FIELDS = {
  name: [t`Name`, { required: "", maxlength: 60, dir: "auto", placeholder: "Researcher" }],
  description: [t`Description`, { maxlength: 500, dir: "auto" }],
  provider: [t`Provider`],
  endpoint: [t`Endpoint`, { type: "url", dir: "ltr", maxlength: 500 }],
  key: [t`Key`, { type: "password", autocomplete: "new-password" }],
  model: [t`Model or deployment`, { maxlength: 200, autocapitalize: "off" }],
  api_version: [t`API version`, { maxlength: 200 }],
  max_tokens: [t`Token limit`, { type: "number", min: 1, max: 100000 }],
  temperature: [t`Temperature`, { type: "number", min: 0, max: 2, step: "any" }],
};

const KEY_LOSS = t`The saved key is never sent to another provider or endpoint, so it will be
  forgotten. Type it again to go on using it.`;

function build(section) {
  const advice = t`Add a language model, then say “ask Researcher which tent to buy”.`;
  const hint = element("p", { class: "hint" }, advice);
  const rows = element("ul", { class: "rows" });
  const status = element("p", { class: "hint", role: "status", dir: "auto" });
  const add = section.button(t`Add an agent`, {}, () => edit(section, {}));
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
    section.button(verb, { class: "quiet", "aria-label": t`${verb} ${name}` }, work);
  const test = button(t`Test`, async () => {
    let message = "";
    status.textContent = t`Asking ${name}…`;
    try {
      ({ message } = await section.call("POST", `agents/${id}/test`));
    } finally {
      status.textContent = message;
    }
  });
  const remove = button(t`Delete`, async () => {
    if (await confirm(t`Delete ${name}?`, t`Its key is forgotten. Its answers stay.`, t`Delete`)) {
      await section.call("DELETE", `agents/${id}`);
    }
  });
  const change = button(t`Edit`, () => edit(section, agent));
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
  const loss = element("p", { class: "caution", role: "status" });
  const save = element("button", {}, t`Save`);
  const form = element("form", { class: "stack" }, ...fields, loss, problem, save);
  const { provider, endpoint, key } = form.elements;
  const keepsKey = () =>
    agent.has_key && provider.value === agent.provider && endpoint.value === (agent.endpoint ?? "");
  const losesKey = () => agent.has_key && !keepsKey() && !key.value;
  const advise = () => {
    loss.textContent = losesKey() ? KEY_LOSS : "";
    endpoint.placeholder = PROVIDERS[provider.value].endpoint;
    key.placeholder = keepsKey() ? t`Saved; type to replace it` : "";
  };
  form.addEventListener("input", advise);
  advise();

  const dialog = openDialog(agent.id ? t`Edit ${agent.name}` : t`Add an agent`, form);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (losesKey() && !(await confirm(t`Forget the saved key?`, KEY_LOSS, t`Forget it`))) return;
    const body = valuesOf(form);
    if (!body.key && keepsKey()) delete body.key;
    save.disabled = true;
    try {
      await section.call(...(agent.id ? ["PATCH", `agents/${agent.id}`] : ["POST", "agents"]), body);
      dialog.close();
    } catch (error) {
      showProblem(problem, error);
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
