const element = (id) => document.getElementById(id);
const form = document.querySelector("form");
const fields = [...form.querySelectorAll("[data-column]")];
const predictors = [...element("predictors").children].map((item) => item.textContent);
const dots = Array.from({ length: 100 }, () => element("people").appendChild(document.createElement("i")));
const riskAt = (scores) => link(scores).risks[0];
const percent = (risk) => (risk < 0.001 ? "under 0.1%" : risk > 0.999 ? "over 99.9%" : `${(100 * risk).toFixed(1)}%`);

function say(place, words) {
  place.textContent = words;
  place.hidden = !words;
}

// The delta method, on the scale of log odds or of log cumulative hazard.
function interval(scores, columns) {
  const [to, from] = uncertainty.ofHazards
    ? [(risk) => Math.log(-Math.log1p(-risk)), (value) => -Math.expm1(-Math.exp(value))]
    : [(risk) => Math.log(risk / (1 - risk)), (value) => 1 / (1 + Math.exp(-value))];
  const scaled = (at) => to(Math.min(Math.max(riskAt(at), 1e-12), 1 - 1e-12));
  const row = [1, ...columns];
  const times = (values) => values.reduce((sum, value, place) => sum + value * row[place], 0);
  const errors = uncertainty.covariances.map((covariance, cause) => {
    const error = Math.sqrt(Math.max(times(covariance.map(times)), 0));
    const moved = (by) => scaled(scores.map((score, place) => score + (place === cause ? by : 0)));
    return (moved(error) - moved(-error)) / 2;
  });
  return [-1, 1].map((side) => from(scaled(scores) + side * uncertainty.z * Math.hypot(...errors)));
}

// Undefined if it is not a number. A phone's keypad may have only a decimal comma, but 1,250 reads two ways.
function read(field) {
  const text = field.value.trim().replace("−", "-");
  if (!text) return Number(field.dataset.gap);
  if (field.tagName === "SELECT") return Number(text);
  const isAmbiguous = /^[-+]?[1-9]\d{0,2},\d{3}$/.test(text);
  const isNumber = /^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i.test(text);
  const value = isNumber && !isAmbiguous ? Number(text.replace(",", ".")) : NaN;
  return Math.abs(value) < 1e30 ? value : undefined;
}

function update() {
  const answers = fields.map(read);
  const beyond = fields.map((field, place) => answers[place] < field.dataset.low || answers[place] > field.dataset.high);
  fields.forEach((field, place) => {
    const caution = beyond[place] ? "Outside the range in training. Check the value and its unit." : "";
    const fault = answers[place] === undefined ? "Type a number, such as 1250 or 2.5." : "";
    say(field.parentElement.lastElementChild, fault || caution);
  });
  const empty = fields.filter((field) => !field.value.trim()).length;
  let waiting = "";
  if (answers.includes(undefined)) waiting = "An answer is not a number.";
  else if (empty && empty === fields.length) waiting = "Answer the questions to see the risk.";
  else if (empty && !element("rest").checked) waiting = `${empty} still to answer. If not known, tick the box under the questions.`;
  say(element("waiting"), waiting);
  element("answered").hidden = Boolean(waiting);
  if (!waiting) show(work(answers), beyond);
}

function show({ scores, columns, filled, outside }, beyond) {
  const risk = riskAt(scores);
  const people = Math.round(100 * risk);
  const named = (flags) => predictors.filter((_, place) => flags[place]).join("; ");
  say(element("risk"), percent(risk));
  element("risk").dataset.risk = risk;
  if (columns.length) {
    const [lower, upper] = interval(scores, columns);
    say(element("interval"), `95% interval: ${percent(lower)} to ${percent(upper)}`);
    Object.assign(element("interval").dataset, { lower, upper });
  }
  dots.forEach((dot, place) => dot.classList.toggle("has", place < people));
  const shown = Number((100 * risk).toFixed(1));
  const count = shown < 1 ? "Fewer than 1" : shown > 99 ? "More than 99" : `About ${people}`;
  say(element("hundred"), `${count} in 100 people with these answers.`);
  const unusual = named(outside) || fields.filter((_, place) => beyond[place]).map((field) => field.labels[0].textContent).join("; ");
  say(element("outside"), unusual && `This risk may be far out. Outside the range in training: ${unusual}.`);
  say(element("filled"), named(filled) && `Filled in with the typical value: ${named(filled)}.`);
}

form.addEventListener("input", update);
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("reset", () => setTimeout(update));
update();
