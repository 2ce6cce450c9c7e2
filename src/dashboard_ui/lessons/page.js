
// The slider's position comes from the address and not from the server, which then has no need to send the frames again.
const addressed = () => new URLSearchParams(location.search).get("at");

export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".lesson") ?? parentElement.appendChild(element("div", "lesson"));
  if (data.html) {
    root.innerHTML = data.html;
    return;
  }
  const { lesson, ...state } = data;
  const onGuess = (guess) => setTriggerValue("guess", guess);
  const onMove = (at) => setTriggerValue("move", at);
  const start = () => play(root, lesson, { ...state, position: addressed, onGuess, onMove });
  // A run of the page that changes nothing must not take the slider from under a finger.
  const showing = JSON.stringify([lesson.key, Boolean(lesson.frames), state]);
  if (root.showing !== showing) start();
  root.showing = showing;
  addEventListener("popstate", start);
  return () => removeEventListener("popstate", start);
}
