// Ties each sentence to its evidence. It listens on the document, so that it also serves a report added later.

function select(point) {
  const report = point.closest(".report");
  for (const lit of report.querySelectorAll(".lit")) lit.classList.remove("lit");
  report.querySelector("[aria-pressed=true]")?.setAttribute("aria-pressed", "false");
  point.querySelector(".sentence").setAttribute("aria-pressed", "true");
  const marks = [...report.querySelectorAll(`mark[data-points~="${point.dataset.point}"]`)];
  const turns = [...new Set(marks.map((mark) => mark.closest(".turn")))];
  for (const element of [point, ...marks, ...turns]) element.classList.add("lit");
  report.querySelector(".pins")?.replaceChildren(...turns.map(pin));
  report.querySelector(".spoken").textContent = marks.map((mark) => mark.textContent).join(" ");
  if (marks.length) reveal(marks[0], marks.at(-1));
}

function pin(turn) {
  const line = document.createElementNS("http://www.w3.org/2000/svg", "rect");
  line.setAttribute("x", `${turn.dataset.at}%`);
  return line;
}

// Scrolls the page only if part of the transcript is off it, so that the summary stays under the pointer.
function reveal(first, last = first) {
  const pane = first.closest(".turns");
  pane.scrollIntoView({ block: "nearest" });
  const view = pane.getBoundingClientRect();
  const top = first.getBoundingClientRect().top;
  const height = last.getBoundingClientRect().bottom - top;
  const distance = top - view.top - Math.max(40, (view.height - height) / 3);
  const glides = Math.abs(distance) < 3 * innerHeight && !matchMedia("(prefers-reduced-motion)").matches;
  pane.scrollBy({ top: distance, behavior: glides ? "smooth" : "instant" });
}

function revealAt(track, x) {
  const box = track.getBoundingClientRect();
  const at = (100 * (x - box.left)) / box.width;
  const turns = [...track.closest(".report").querySelectorAll(".turn")];
  reveal(turns.findLast((turn) => Number(turn.dataset.at) <= at) ?? turns[0]);
}

document.addEventListener("click", (event) => {
  const [point, link, track, mark] = [".point", ".report a", ".track", "mark[data-points]"].map((selector) =>
    event.target.closest(selector),
  );
  if (point) select(point);
  if (track) revealAt(track, event.clientX);
  if (link) {
    event.preventDefault();
    const target = document.getElementById(link.hash.slice(1));
    if (target) reveal(target.querySelector("mark.lit") ?? target);
  }
  if (mark && getSelection().isCollapsed) {
    const citing = mark.closest(".report").querySelector(`[data-point="${parseInt(mark.dataset.points)}"]`);
    citing.querySelector(".sentence").focus();
    select(citing);
  }
});

document.addEventListener("keydown", (event) => {
  const step = { Enter: 0, " ": 0, ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step === undefined || !event.target.matches(".sentence")) return;
  const sentences = [...event.target.closest(".report").querySelectorAll(".sentence")];
  const sentence = sentences[sentences.indexOf(event.target) + step];
  if (!sentence) return;
  event.preventDefault();
  sentence.focus();
  select(sentence.closest(".point"));
});
