// The searchable list. Customers' words reach the page only as text nodes.
"use strict";
const PAGE_SIZE = 12;
const SIDES = ["negative", "neutral", "positive"];
const byId = (id) => document.getElementById(id);
const names = JSON.parse(byId("names-data").textContent);
const reviews = JSON.parse(byId("reviews-data").textContent);
const filters = [...document.querySelectorAll(".filters input, .filters select")];
const chosen = (name) => byId(`filter-${name}`)?.value ?? "";
const folded = (text) => text.normalize("NFKC").toLowerCase();
let found = [];

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

// Line breaks and entities in scraped text, as their writer saw them.
function tidy(text) {
  const decode = (entity) => new DOMParser().parseFromString(`<p>${entity}`, "text/html").body.textContent;
  return text.replace(/<br ?\/?>/gi, "\n").replace(/&#?\w{2,8};/g, decode).replace(/\n\s*\n/g, "\n");
}

function opinions(review) {
  const topic = chosen("topic");
  return (review.marks ?? [])
    .map(([id, verdict, side, start, end, quoteStart, quoteEnd]) => ({
      topic: names.topics[id], verdict: SIDES[verdict + 1], side: SIDES[side + 1], start, end, quoteStart, quoteEnd,
    }))
    .filter((opinion) => !topic || opinion.topic === topic);
}

// With a topic chosen, the sentiment is that towards the topic.
const sentiment = (review) => (chosen("topic") ? opinions(review)[0].verdict : review.sentiment);
const searchWords = () => folded(chosen("search")).split(/\s+/).filter(Boolean);

function search() {
  const [topic, side, stars, group] = ["topic", "sentiment", "stars", "group"].map(chosen);
  const words = searchWords();
  const haystack = (r) => (r.haystack ??= folded([r.title, r.text].join("\n")));
  found = reviews.filter(
    (review) =>
      (!stars || Math.round(review.stars) === Number(stars)) &&
      (!group || review.group === group) &&
      words.every((word) => haystack(review).includes(word)) &&
      (!topic || opinions(review).length) &&
      (!side || sentiment(review) === side),
  );
  byId("clear").hidden = filters.every((filter) => !filter.value);
  byId("list").replaceChildren();
  showMore();
}

// Spans count code points, as Python does, and may overlap: style each letter, then join the runs.
function highlighted(text, spans) {
  const letters = [...text];
  const styles = letters.map(() => ({ side: "", term: false, hit: false }));
  const paint = (start, end, style) => styles.slice(start, end).forEach((s) => Object.assign(s, style));
  for (const { side, quoteStart, quoteEnd } of spans) if (side !== "neutral") paint(quoteStart, quoteEnd, { side });
  for (const { side, start, end } of spans) paint(start, end, { side, term: true });
  for (const word of searchWords()) {
    const pieces = letters.map(folded);
    const owners = pieces.flatMap((piece, at) => Array(piece.length).fill(at));
    const haystack = pieces.join("");
    for (let at = haystack.indexOf(word); at >= 0; at = haystack.indexOf(word, at + word.length)) {
      paint(owners[at], owners[at + word.length - 1] + 1, { hit: true });
    }
  }
  const classes = styles.map((s) => [s.side, s.term && "term", s.hit && "hit"].filter(Boolean).join(" "));
  const runs = [];
  for (let start = 0, end = 1; start < letters.length; end++) {
    if (classes[end] === classes[start]) continue;
    const run = tidy(letters.slice(start, end).join(""));
    runs.push(classes[start] ? element("mark", classes[start], run) : run);
    start = end;
  }
  return runs;
}

function reviewItem(review) {
  const side = sentiment(review) ?? "unscored";
  const stars = review.stars === null ? null : `★ ${Number(review.stars.toFixed(1))}`;
  const facts = [...new Set([stars, review.product, review.group, review.date])].filter(Boolean);
  const words = element("div", "words");
  if (review.language && review.language !== "other") words.lang = review.language;
  if (review.title) words.append(element("h3", "", ...highlighted(review.title, [])));
  if (review.text) words.append(element("p", "", ...highlighted(review.text, opinions(review))));
  const byline = element("span", "byline", ...facts.map((fact) => element("span", "", fact)));
  const verdict = element("span", `key ${side}`, [names.label[side], chosen("topic")].filter(Boolean).join(" · "));
  const item = element("li", "review", element("div", "", verdict, byline), words);
  item.tabIndex = -1;
  return item;
}

function showMore() {
  const list = byId("list");
  const items = found.slice(list.children.length, list.children.length + PAGE_SIZE).map(reviewItem);
  list.append(...items);
  const counts = { shown: list.children.length, found: found.length };
  const status = names.list.status.replace(/{(\w+)}/g, (_, name) => counts[name].toLocaleString("en"));
  byId("status").textContent = found.length ? status : names.list.empty;
  byId("more").hidden = counts.shown === counts.found;
  return items[0];
}

function filterBy(topic) {
  for (const filter of filters) filter.value = "";
  byId("filter-topic").value = topic;
  search();
}

// Scrolled by hand, because inside a notebook's frame a link would load the notebook.
function goTo(section) {
  const heading = section.querySelector("h1, h2");
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
  section.scrollIntoView();
}

document.addEventListener("click", (event) => {
  const target = event.target.closest("button[data-topic], .topic > summary, nav a");
  if (target?.matches("a")) {
    event.preventDefault();
    goTo(byId(target.getAttribute("href").slice(1)));
  } else if (target?.matches("button")) {
    filterBy(target.dataset.topic);
    goTo(byId("reviews"));
  } else if (target) {
    const { open, dataset } = target.parentElement;
    if (!open || chosen("topic") === dataset.topic) filterBy(open ? "" : dataset.topic);
  }
});
for (const filter of filters) filter.addEventListener("input", search);
byId("more").addEventListener("click", () => showMore().focus({ preventScroll: true }));
byId("clear").addEventListener("click", () => {
  filterBy("");
  byId("filter-search").focus();
});
search();
