
// The address holds the lesson and the slider, as in #lesson=Harm&at=20. One that names a position opens the reveal.
const lessons = JSON.parse(document.getElementById("lessons").textContent);
const [heading, list, next, skip, main] = ["h1", "select", "#next", "#skip", "main"].map((part) =>
  document.querySelector(part),
);
const guesses = new Map();

function note(place) {
  try {
    history.replaceState(null, "", `#${new URLSearchParams(place)}`);
  } catch {
    // A course page's frame may have no address of its own. The lessons work without one.
  }
}

function show(index, at) {
  const { asked, revealed } = lessons[index];
  const isRevealed = guesses.has(index) || at;
  const onMove = (to) => note({ lesson: asked.key, at: to });
  const onGuess = (guess) => {
    guesses.set(index, guess);
    show(index);
  };
  heading.textContent = asked.title;
  list.selectedIndex = index;
  next.disabled = index === lessons.length - 1;
  skip.hidden = Boolean(isRevealed);
  skip.onclick = () => onGuess("");
  play(main, isRevealed ? revealed : asked, { guess: guesses.get(index), position: () => at, onGuess, onMove });
  note(isRevealed ? { lesson: asked.key, at: at ?? revealed.start } : { lesson: asked.key });
}

function followAddress() {
  const place = new URLSearchParams(location.hash.slice(1));
  const index = lessons.findIndex(({ asked }) => asked.key.toLowerCase() === place.get("lesson")?.toLowerCase());
  show(Math.max(index, 0), index < 0 ? null : place.get("at"));
}

list.onchange = () => show(list.selectedIndex);
next.onclick = () => show(list.selectedIndex + 1);
addEventListener("hashchange", followAddress);
followAddress();
