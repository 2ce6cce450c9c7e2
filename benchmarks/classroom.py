"""How the Lessons page feels to one person, and how it holds up under a class.

    python -m benchmarks.classroom [--students 30] [--seconds 60] [--moves 20]

Release to paint is measured in Chromium. The class is made of WebSocket clients, timed from sending a slider's
value to the end of the answer, so it leaves out painting. Each student has people of their own, so no one gains from
another's cached chart, and a chart that reaches the wrong student is caught.
"""

import argparse
import asyncio
import json
import random
import secrets
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import Browser, sync_playwright
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

from benchmarks.dashboard import Server, Visitor, find_chromium, running_server
from dashboard_core.lessons.playground import Setting, play
from dashboard_ui.lessons.drawing import Drawn
from dashboard_ui.server.guards import COOKIE

PAUSE_SECONDS = 5
PATIENCE_SECONDS = 60
# The bare page gets the dashboard's own settings, so that only the page differs.
BARE_SETTINGS = {
    "STREAMLIT_SERVER_ADDRESS": "127.0.0.1",
    "STREAMLIT_SERVER_HEADLESS": "true",
    "STREAMLIT_SERVER_FILE_WATCHER_TYPE": "none",
    "STREAMLIT_BROWSER_GATHER_USAGE_STATS": "false",
    "STREAMLIT_RUNNER_POST_SCRIPT_GC": "false",
}
# Resolves with the milliseconds from the next such event to the first frame that shows other numbers.
WATCH = """event => {
    const numbers = () => document.querySelector('.scoreboard')?.textContent;
    const before = numbers();
    window.painted = new Promise(resolve => document.addEventListener(event, ({timeStamp}) => {
        const look = () => numbers() && numbers() !== before
            ? setTimeout(() => resolve(performance.now() - timeStamp)) : requestAnimationFrame(look);
        requestAnimationFrame(look);
    }, {once: true, capture: true}));
}"""
PAINTED = f"""Promise.race([window.painted,
    new Promise((_, fail) => setTimeout(() => fail('The chart did not change'), {PATIENCE_SECONDS * 1000}))])"""


def release_to_paint(browser: Browser, server: Server, path: str, moves: int) -> float:
    """The median, in milliseconds, over drags to places that the server has not been asked for before."""
    visitor = Visitor(browser, server.url)
    visitor.open(path)
    slider, mouse, times = visitor.page.locator(".st-key-shift_a"), visitor.page.mouse, []
    for share in np.linspace(0.05, 0.75, moves + 1):
        track = slider.bounding_box()
        thumb = slider.get_by_test_id("stSliderThumbValue").locator("..").bounding_box()
        assert track and thumb
        level = thumb["y"] + thumb["height"] / 2
        mouse.move(thumb["x"] + thumb["width"] / 2, level)
        mouse.down()
        mouse.move(track["x"] + share * track["width"], level, steps=3)
        visitor.page.evaluate(WATCH, "pointerup")
        mouse.up()
        times.append(visitor.page.evaluate(PAINTED))
        visitor.settle()
    visitor.close()
    return float(np.median(times[1:]))


def drag_to_paint(browser: Browser, server: Server, moves: int) -> float:
    """The same for a guided lesson, whose slider runs in the browser."""
    visitor = Visitor(browser, server.url)
    visitor.open("lessons?lesson=Shift&at=0")
    times = []
    for move in range(moves):
        visitor.page.evaluate(WATCH, "input")
        visitor.page.locator(".lesson input").press("ArrowLeft" if move % 2 else "ArrowRight")
        times.append(visitor.page.evaluate(PAINTED))
        visitor.settle(500)
    visitor.close()
    return float(np.median(times))


@dataclass(frozen=True)
class Move:
    setting: Setting
    milliseconds: float
    chart: list[str]


async def _rerun(socket: ClientConnection, request: BackMsg) -> list[ForwardMsg]:
    await socket.send(request.SerializeToString())
    answers = []
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not (answer := ForwardMsg.FromString(await socket.recv(decode=False))).HasField("script_finished"):
            answers.append(answer)
    return answers


async def _student(server: Server, number: int, seconds: float, pause: float) -> list[Move]:
    rng, moves = random.Random(number), []
    await asyncio.sleep(rng.uniform(0, pause))
    async with connect(
        server.url.replace("http", "ws") + "/_stcore/stream",
        subprotocols=[Subprotocol("streamlit")],
        additional_headers={"Cookie": f"{COOKIE}={secrets.token_hex(32)}"},
        max_size=None,
        proxy=None,
    ) as socket:
        request = BackMsg(rerun_script={"page_name": "lessons", "query_string": f"draw={number}"})
        deltas = [answer.delta for answer in await _rerun(socket, request)]
        shift = next(delta for delta in deltas if delta.new_element.slider.id.endswith("shift_a"))
        request.rerun_script.fragment_id = shift.fragment_id
        widget = request.rerun_script.widget_states.widgets.add(id=shift.new_element.slider.id)
        start, (sharp, blunt) = time.monotonic(), Setting().models
        for turn, tenths in enumerate(rng.sample(range(-30, 20), min(max(int(seconds / pause), 1), 50)), start=1):
            await asyncio.sleep(start + turn * pause - time.monotonic())
            widget.double_array_value.data[:] = [tenths / 10]
            sent = time.perf_counter()
            answers = await _rerun(socket, request)
            milliseconds = 1000 * (time.perf_counter() - sent)
            sent_data = (answer.delta.new_element.bidi_component.json for answer in answers)
            chart = [json.loads(each)["html"] for each in sent_data if each]
            setting = Setting((replace(sharp, shift=tenths / 10), blunt), seed=number)
            moves.append(Move(setting, milliseconds, chart))
    return moves


async def _lesson(server: Server, students: range, seconds: float, pause: float) -> tuple[list[Move], float]:
    """Every move made, and the peak memory of the server and its children in MB."""
    everyone = asyncio.gather(*(_student(server, number, seconds, pause) for number in students))
    process, peak = psutil.Process(server.process.pid), 0
    while not everyone.done():
        peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))
        await asyncio.wait([everyone], timeout=0.5)
    return [move for moves in everyone.result() for move in moves], peak / 2**20


def _is_their_own(move: Move) -> bool:
    expected = Drawn.of(play(move.setting))
    return move.chart == [expected.plots, expected.numbers]


def _report(what: str, figure: str, met: bool, target: str) -> bool:
    print(f"{what}: {figure} (target {target}: {'met' if met else 'MISSED'})")
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--moves", type=int, default=20, choices=range(1, 31), metavar="1..30")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, running_server(Path(folder)) as server:
        with sync_playwright() as p, p.chromium.launch(executable_path=find_chromium(p.chromium)) as browser:
            ours = release_to_paint(browser, server, "lessons", options.moves)
            guided = drag_to_paint(browser, server, options.moves)
            with running_server(Path(folder), BARE_SETTINGS, Path(__file__).with_name("bare_lesson.py")) as other:
                bare = release_to_paint(browser, other, "", options.moves)
        # The lone user moves every second, to give as sound a percentile in less time.
        lone, _ = asyncio.run(_lesson(server, range(2, 3), options.seconds / 2, pause=1))
        moves, megabytes = asyncio.run(_lesson(server, range(3, 3 + options.students), options.seconds, PAUSE_SECONDS))
    alone, together = (np.percentile([move.milliseconds for move in each], 95) for each in (lone, moves))
    strays = sum(not _is_their_own(move) for move in moves)
    print(f"A guided lesson, drag to paint: {guided:.0f} ms")
    crowd = f"95th percentile of {len(moves)} moves by {options.students} students"
    verdicts = [
        _report("Release to paint", f"{ours:.0f} ms, against {bare:.0f} ms bare", ours <= 1.5 * bare, "1.5 times"),
        _report(crowd, f"{together:.0f} ms, against {alone:.0f} ms alone", together <= 4 * alone, "4 times"),
        _report("Server memory", f"{megabytes:.0f} MB", megabytes < 2000, "under 2 GB"),
        _report("Charts that were not the student's own", str(strays), not strays, "none"),
    ]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    raise SystemExit(main())
