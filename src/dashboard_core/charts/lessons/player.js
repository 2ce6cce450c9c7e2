// A guided lesson: its question, or, once it comes with its frames, the reveal.
// `host` has a `guess` or a class's `tally` to show, `position()` to start at, and `onGuess` and `onMove` to tell.

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function play(root, lesson, host) {
  root.replaceChildren(...(lesson.frames ? reveal(lesson, host) : ask(lesson, host)));
}

function ask(lesson, { guess, tally, onGuess }) {
  const total = tally?.reduce((sum, count) => sum + count);
  const choices = lesson.guesses.map((words, place) => {
    if (tally) {
      const bar = element("div", "guess", element("span", "", words), element("strong", "", tally[place]));
      bar.style.setProperty("--share", `${(100 * tally[place]) / (total || 1)}%`);
      return bar;
    }
    const button = element("button", "guess", words);
    button.setAttribute("aria-pressed", words === guess);
    button.onclick = () => onGuess(words);
    return button;
  });
  return [element("p", "question", lesson.question), element("div", tally ? "guesses tally" : "guesses", ...choices)];
}

function verdict(lesson, { guess, tally }) {
  const total = tally?.reduce((sum, count) => sum + count);
  if (total) return element("span", "right", `${tally[lesson.guesses.indexOf(lesson.answer)]} of ${total} guessed it.`);
  if (guess === lesson.answer) return element("span", "right", "✓ Right.");
  return guess ? element("span", "note", `You guessed “${guess}”.`) : "";
}

function reveal(lesson, host) {
  const { frames } = lesson;
  const [plots, numbers, value] = [element("div", ""), element("div", "numbers"), element("span", "value")];
  const input = Object.assign(element("input", ""), { type: "range", min: 0, max: frames.length - 1 });
  const draw = () => {
    const frame = frames[input.value];
    plots.innerHTML = frame.plots;
    numbers.innerHTML = frame.numbers;
    value.textContent = frame.at.replace("-", "−");
    input.setAttribute("aria-valuetext", value.textContent);
  };
  const placeOf = (at) => frames.findIndex((frame) => frame.at === at);
  input.value = placeOf(placeOf(host.position()) < 0 ? lesson.start : host.position());
  input.setAttribute("aria-label", lesson.slider);
  input.oninput = draw;
  input.onchange = () => host.onMove(frames[input.value].at);
  draw();
  const answer = element("strong", "", `${lesson.answer}.`);
  return [
    element("p", "answer", `${lesson.question} `, answer, " ", verdict(lesson, host)),
    element("label", "slider", element("span", "", lesson.slider), value, input),
    plots,
    numbers,
    element("p", "keep", lesson.keep),
    element("p", "hint", lesson.hint),
  ];
}
