"use strict";
// The file stays in the browser and is sent with each request, so the server keeps nothing.
const $ = (selector) => document.querySelector(selector);
const { words, language, mostMegabytes } = JSON.parse($("#settings").textContent);
const ROLES = ["text", "title", "stars", "date", "product"];
const REPORT_ONLY = ["by", "since", "until"];
const MOST_REASONS = 8;
const form = $("#columns");

let file = null;
// Only what the user changed is sent: naming the text column would drop those joined to it.
let choices = {};
let upload = new AbortController();

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

const fill = (sentence, n) => sentence.replace("{n}", n.toLocaleString(words.tag));
const stem = () => file.name.replace(/(?<=.)\.\w+(\.gz)?$/, "");

// The server names its form's fields. Here they have labels.
const withLabels = (message) =>
  message.replace(
    /(?<!')\b(\w+_(column|scale|order)|(?<=(with|its) )(sheet|encoding)(?=[., ]))\b/g,
    (name) => (name in words.field ? words.quoted.replace("{}", words.field[name]) : name),
  );

class Problem extends Error {
  constructor(kind, detail = "") {
    super(withLabels(detail));
    this.heading = fill(words.problem[kind] ?? words.problem.other, mostMegabytes);
  }
}

async function post(path, body, signal) {
  const token = $("#token")?.value.trim();
  if (/[^!-~]/.test(token ?? "")) throw new Problem(401);
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const response = await fetch(path, { method: "POST", body, headers, signal });
  if (response.ok) return response;
  const { detail } = await response.json();
  throw new Problem(response.status, [401, 413, 429].includes(response.status) ? "" : detail);
}

const asProblem = (error) => (error instanceof Problem ? error : new Problem("unreachable"));

function showProblem(problem) {
  $("#problem").hidden = !problem;
  $("#problem b").textContent = problem?.heading ?? "";
  $("#problem p").textContent = problem?.message ?? "";
}

function showProgress({ step, done }) {
  $("#step").textContent = words.step[step];
  if (done > 0 && done < 1) $("progress").value = done;
  else $("progress").removeAttribute("value");
}

// Sends the file, shows progress and any problem, and passes the answer to `use`.
async function send(path, fields, use) {
  upload.abort();
  const { signal } = (upload = new AbortController());
  const ticket = crypto.getRandomValues(new BigUint64Array(2)).join("-");
  const body = new FormData();
  for (const [name, value] of Object.entries({ ...choices, ...fields, ticket, file })) {
    if (value && (path === "report" || !REPORT_ONLY.includes(name))) body.append(name, value);
  }
  const watch = setInterval(async () => {
    const answer = await fetch(`progress/${ticket}`, { signal }).catch(() => null);
    if (answer?.ok) showProgress(await answer.json());
  }, 400);
  showProblem(null);
  showProgress({ step: "sending" });
  $("#working").hidden = false;
  try {
    if (file.size > mostMegabytes * 1e6) throw new Problem(413);
    await use(await post(path, body, signal));
  } catch (error) {
    if (!signal.aborted) showProblem(asProblem(error));
  } finally {
    clearInterval(watch);
    if (signal === upload.signal) $("#working").hidden = true;
  }
}

function offer(name, values, chosen, ...others) {
  const select = form.elements[name];
  const options = values.map((value) => new Option(value, value));
  select.replaceChildren(new Option(words.columns.automatic, ""), ...others, ...options);
  select.value = chosen;
}

function showColumns({ headers, sheets, problem, columns, description, reviews, preview, notes }) {
  if (!choices.sheet) {
    offer("sheet", sheets, "");
    form.elements.sheet.parentElement.hidden = sheets.length < 2;
  }
  for (const role of ROLES) {
    const name = `${role}_column`;
    const none = role === "text" ? [] : [new Option(words.columns.none, "none")];
    offer(name, headers, columns[role] ?? (problem ? (choices[name] ?? "") : "none"), ...none);
  }
  offer("by", headers, choices.by ?? "");
  const shown = ROLES.filter((role) => preview.some((row) => role in columns || row[role]));
  const line = (tag, cell) => element("tr", "", ...shown.map((role) => element(tag, "", cell(role))));
  $("#preview").replaceChildren(
    ...(shown.length ? [line("th", (role) => words.field[`${role}_column`])] : []),
    ...preview.map((row) => line("td", (role) => row[role]?.toLocaleString(words.tag) ?? "")),
  );
  // The list shows only the first of several columns that make up the text.
  if (description?.includes(" + ")) notes.unshift(description);
  $("#notes").replaceChildren(...notes.map((note) => element("li", "", withLabels(note))));
  $("#found").textContent = problem ? "" : fill(words.columns.found, reviews);
  $("#make").disabled = Boolean(problem);
  showProblem(problem && new Problem("columns", problem));
  form.hidden = false;
}

async function readColumns() {
  $("#result").hidden = true;
  await send("columns", {}, async (answer) => showColumns(await answer.json()));
  // A wrong guess at the encoding can be put right only from the form.
  if (form.hidden && $("#problem p").textContent.includes(words.field.encoding)) {
    const problem = $("#problem p").textContent;
    showColumns({ headers: [], sheets: [], problem, columns: {}, preview: [], notes: [] });
    $("#options").open = true;
  }
}

function take(files) {
  if (files.length > 1) return showProblem(new Problem("several"));
  if (!files.length) return;
  [file] = files;
  choices = {};
  form.reset();
  form.hidden = true;
  $("#file-name").textContent = file.name;
  $("#file").value = "";
  readColumns();
}

function showReport(page) {
  URL.revokeObjectURL($("#save").href);
  $("#save").href = $("#open").href = URL.createObjectURL(page);
  $("#save").download = `${stem()}.report.html`;
  $("iframe").src = $("#save").href;
  $("#result").hidden = false;
  $("#result h2").focus({ preventScroll: true });
  $("#result").scrollIntoView();
}

function saveWorkbook(content) {
  const href = URL.createObjectURL(content);
  Object.assign(element("a", ""), { href, download: `${stem()}.scored.xlsx` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

$("#file").onchange = (event) => take([...event.target.files]);
document.ondragover = document.ondragleave = document.ondrop = (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.toggle("dragging", event.type === "dragover");
  if (event.type === "drop") take([...event.dataTransfer.files]);
};
form.onchange = ({ target: { name, value } }) => {
  if (name === "sheet") {
    for (const stale of ["by", ...ROLES.map((role) => `${role}_column`)]) delete choices[stale];
  }
  choices[name] = value;
  $("#result").hidden = true;
  if (!REPORT_ONLY.includes(name)) readColumns();
};
form.onsubmit = (event) => {
  event.preventDefault();
  send("report", { report_language: language }, async (answer) => showReport(await answer.blob()));
};
$("#workbook").onclick = () => send("scored", {}, async (answer) => saveWorkbook(await answer.blob()));
$("#cancel").onclick = () => upload.abort();

const sideOf = (weight) => (weight > 0 ? "positive" : "negative");

// Places count code points, where JavaScript's strings count halves of an emoji.
function marked(text, evidence) {
  const characters = Array.from(text);
  const line = element("p", "marked");
  let at = 0;
  for (const { start, end, weight } of [...evidence].sort((a, b) => a.start - b.start)) {
    if (start < at) continue;
    const phrase = element("mark", sideOf(weight), characters.slice(start, end).join(""));
    line.append(characters.slice(at, start).join(""), phrase);
    at = end;
  }
  line.append(characters.slice(at).join(""));
  return line;
}

function reasons(heading, items) {
  const chips = items.slice(0, MOST_REASONS).map(([side, text]) => element("span", side, text));
  return chips.length ? [element("p", "reasons", element("span", "note", heading), ...chips)] : [];
}

function explanation(text, { sentiment, p_positive, evidence }, opinions) {
  if (!sentiment) return [element("p", "note", words.try.unscored)];
  const chance = fill(words.try.chance, Math.min(99, Math.max(1, Math.round(100 * p_positive))));
  const signed = (weight) => `${weight > 0 ? "+" : "−"}${Math.abs(weight).toFixed(1)}`;
  const weighty = (evidence ?? []).filter(({ weight }) => Math.abs(weight) >= 0.05);
  return [
    element("p", sentiment, element("b", "badge", words.label[sentiment]), element("span", "note", chance)),
    marked(text, weighty),
    ...reasons(words.try.evidence, weighty.map((p) => [sideOf(p.weight), `${p.words} ${signed(p.weight)}`])),
    ...reasons(words.try.opinions, opinions.map((o) => [o.sentiment, `${o.term} · ${words.try[o.sentiment]}`])),
  ];
}

let trial = new AbortController();
let pause;

async function trySentence() {
  trial.abort();
  const { signal } = (trial = new AbortController());
  const text = $("#sentence").value.trim() || $("#sentence").placeholder;
  const ask = async (path, body) => (await post(path, JSON.stringify(body), signal)).json();
  try {
    const answers = await Promise.all([ask("explain", { text }), ask("opinions", { texts: [text] })]);
    $("#answer").replaceChildren(...explanation(text, ...answers));
  } catch (error) {
    if (!signal.aborted) $("#answer").replaceChildren(element("p", "note", asProblem(error).heading));
  }
}

$("#sentence").oninput = () => {
  clearTimeout(pause);
  pause = setTimeout(trySentence, 200);
};
$("#token")?.addEventListener("change", () => {
  trySentence();
  if (file && form.hidden) readColumns();
});
trySentence();
