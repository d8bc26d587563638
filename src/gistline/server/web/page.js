// A client of /v1. The conversation lives only in this tab, and the service draws the report after each change.

const $ = (selector) => document.querySelector(selector);
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const start = $("#start");
const EDITED = "Some sentences were edited by hand, and not checked again.";

let token = "";
let running = null; // the AbortController of what is under way
let source = null; // the file last given
let conversations = []; // for each: its dialogue, and the states that its report has been in
let states = []; // of the conversation on show: { summary, dialogue }, the current one last

async function post(path, body, accept = "*/*") {
  const isForm = body instanceof FormData;
  const response = await fetch(`v1/${path}`, {
    method: "POST",
    headers: { accept, authorization: `Bearer ${token}`, ...(isForm ? {} : { "content-type": "application/json" }) },
    body: isForm ? body : JSON.stringify(body),
    signal: running.signal,
  });
  if (response.status === 401) {
    const given = await inquire("This service needs its token", [{ label: "Token", type: "password" }]);
    if (given) {
      [token] = given;
      return post(path, body, accept);
    }
  }
  if (!response.ok) throw new Error((await response.json()).detail);
  return response;
}

async function postWithProgress(path, body) {
  const response = await post(path, body, "application/x-ndjson");
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", chunk; !(chunk = await reader.read()).done; ) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    for (const line of lines.map((text) => JSON.parse(text))) {
      if (line.result) return line.result;
      if (line.detail) throw new Error(line.detail);
      showProgress(line);
    }
  }
  throw new Error("The service stopped before it had finished. Try again.");
}

function showProgress({ stage, done, total }) {
  $("#busy").hidden = false;
  $("#busy span").textContent = `${stage}…`;
  if (done) $("progress").value = done / total;
  else $("progress").removeAttribute("value");
}

function say(message) {
  $("#message").hidden = !message;
  $("#message span").textContent = message;
}

// One thing at a time, so that a slow reply cannot undo a later edit.
async function busy(stage, work) {
  if (running) return;
  running = new AbortController();
  say("");
  showProgress({ stage });
  $("#report").inert = $("#bar").inert = start.inert = true;
  try {
    return await work();
  } catch (error) {
    if (error.name !== "AbortError") say(error instanceof TypeError ? "The service cannot be reached." : error.message);
    if (error.message.includes("date_order")) $("#date-order").hidden = false;
  } finally {
    running = null;
    $("#busy").hidden = true;
    $("#report").inert = $("#bar").inert = start.inert = false;
  }
}

// Asks for some values in a dialog. Gives null if it is cancelled.
async function inquire(title, fields) {
  const inputs = fields.map(({ label, tag = "input", ...rest }) => element(tag, { required: true, ...rest }));
  const labels = fields.map(({ label }) => element("label", { textContent: label }));
  labels.forEach((label, index) => label.append(inputs[index]));
  $("#dialog-title").textContent = title;
  $("#dialog-fields").replaceChildren(...labels);
  $("dialog").returnValue = "";
  $("dialog").showModal();
  await new Promise((resolve) => $("dialog").addEventListener("close", resolve, { once: true }));
  return $("dialog").returnValue ? inputs.map((input) => input.value.trim()) : null;
}

// Shows the last of `history`, which becomes the conversation's own only once it is drawn.
async function show(history, index = $("#conversations").selectedIndex) {
  const html = await (await post("render", { ...history.at(-1), format: "html" })).text();
  const report = new DOMParser().parseFromString(html, "text/html").querySelector(".report");
  for (const point of report.querySelectorAll(".point")) {
    const edits = point.appendChild(element("span", { className: "edits" }));
    const number = Number(point.dataset.point);
    edits.append(element("button", { textContent: "Edit", onclick: () => edit(number) }));
    edits.append(element("button", { textContent: "Remove", onclick: () => remove(number) }));
  }
  const scrolled = conversations[index].states === states ? $(".turns").scrollTop : 0;
  $("#report").replaceChildren(report);
  states = conversations[index].states = history;
  start.hidden = true;
  $("#tools").hidden = false;
  $("#undo").disabled = states.length < 2;
  $("#rename").disabled = !speakers().length;
  $(".turns").scrollTop = scrolled;
}

const speakers = () => [...new Set(states.at(-1).dialogue.turns.map((turn) => turn.speaker).filter(Boolean))];

function change(fields) {
  const { summary, dialogue } = states.at(-1);
  return show([...states, { summary: { ...summary, ...fields }, dialogue }]);
}

function goTo(number) {
  const sentence = $(`[data-point="${number}"] .sentence`);
  sentence?.focus();
  sentence?.click();
}

async function summarize(index) {
  const { dialogue, states: earlier } = conversations[index];
  if (earlier) return show(earlier, index);
  const [kind, length] = ["kind", "length"].map((name) => start.querySelector(`[name=${name}]`).value || null);
  return show([{ summary: await postWithProgress("summarize", { dialogue, kind, length }), dialogue }], index);
}

function open(file) {
  return busy("Reading", async () => {
    const form = new FormData();
    form.set("file", (source = file));
    form.set("date_order", start.elements.date_order.value);
    const found = (await postWithProgress("read", form)).conversations;
    conversations = found.map((dialogue) => ({ dialogue }));
    $("#conversations").replaceChildren(...found.map(({ id }) => element("option", { textContent: id })));
    $("#conversations").hidden = found.length < 2;
    await summarize(0);
    if (found.length > 1) say(`The file holds ${found.length} conversations. Choose another in the bar above.`);
  });
}

async function edit(number) {
  const { points, notes } = states.at(-1).summary;
  const point = points[number];
  const fields = [{ label: "Sentence", tag: "textarea", rows: 4, value: point.text }];
  if (point.key === "action") {
    fields.push({ label: "Owner", value: point.owner ?? "", required: false });
    fields.push({ label: "Due", value: point.due ?? "", required: false });
  }
  const values = await inquire("Edit the point", fields);
  if (!values?.[0]) return;
  const [text, owner, due] = values;
  const edited = { ...point, text, owner: owner || null, due: due || null, quoted: point.quoted && text === point.text };
  await busy("Saving", () => change({ points: points.with(number, edited), notes: [...new Set([...notes, EDITED])] }));
  goTo(number);
}

async function remove(number) {
  const points = states.at(-1).summary.points.toSpliced(number, 1);
  await busy("Removing", () => change({ points }));
  goTo(Math.min(number, points.length - 1));
}

$("#rename").onclick = async () => {
  const labels = speakers();
  const names = await inquire("Rename speakers", labels.map((label) => ({ label, value: label })));
  const changed = labels.map((label, index) => [label, names?.[index]]).filter(([old, name]) => name && name !== old);
  if (!changed.length) return;
  await busy("Renaming", async () => {
    const response = await post("rename", { ...states.at(-1), speakers: Object.fromEntries(changed) });
    await show([...states, await response.json()]);
  });
  $("#rename").focus();
};

$("#ask").onsubmit = async (event) => {
  event.preventDefault();
  const question = $("#ask input").value;
  const { summary, dialogue } = states.at(-1);
  const answered = await busy("Asking", async () => {
    const answer = await postWithProgress("ask", { dialogue, question });
    if (!answer.points.length) return say(answer.notes.join(" "));
    const key = `answer_${states.length}`;
    const points = [...summary.points, ...answer.points.map((point) => ({ ...point, key, topic: null }))];
    await change({ points, headings: { ...summary.headings, [key]: question } });
    $("#ask").reset();
    return true;
  });
  if (answered) goTo(summary.points.length);
  else $("#ask input").focus();
};

$("#downloads").onclick = ({ target: { value: format, dataset } }) => {
  if (!format) return;
  $("#downloads").hidePopover();
  busy("Saving", async () => {
    const href = URL.createObjectURL(await (await post("render", { ...states.at(-1), format })).blob());
    element("a", { href, download: `${states.at(-1).summary.id} summary.${dataset.suffix ?? format}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
};

$("#conversations").onchange = async ({ target }) => {
  await busy("Summarizing", () => summarize(target.selectedIndex));
  target.selectedIndex = conversations.findIndex((conversation) => conversation.states === states);
};

start.onsubmit = (event) => {
  event.preventDefault();
  open(new File([start.elements.text.value], "Conversation.txt"));
};
$("#file").onchange = ({ target }) => {
  if (target.files.length) open(target.files[0]);
  target.value = ""; // so that the same file can be chosen again
};
start.elements.date_order.onchange = () => open(source);
$("#undo").onclick = () => busy("Undoing", () => show(states.slice(0, -1)));
$("#new").onclick = () => location.reload();
$("#message button").onclick = () => say("");
$("#busy button").onclick = () => running.abort();

const carriesFiles = (event) => event.dataTransfer.types.includes("Files");
addEventListener("dragover", (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  document.body.classList.add("dragging");
});
addEventListener("dragleave", () => document.body.classList.remove("dragging"));
addEventListener("drop", (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  document.body.classList.remove("dragging");
  if (start.hidden) say("Choose New first, then drop the file.");
  else if (event.dataTransfer.files.length > 1) say("Drop one file at a time, or a zip of them.");
  else open(event.dataTransfer.files[0]);
});
addEventListener("beforeunload", (event) => {
  if (conversations.some((conversation) => conversation.states?.length > 1)) event.preventDefault();
});
