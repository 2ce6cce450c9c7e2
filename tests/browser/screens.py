"""A phone and a projector, and what a reader sees of a lesson on them."""

from typing import NamedTuple


class Screen(NamedTuple):
    options: dict
    smallest_text: int


# The phone's height is what its browser leaves for the page.
PHONE = Screen({"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}, 11)
PROJECTOR = Screen({"viewport": {"width": 1024, "height": 768}, "has_touch": True}, 16)

# Every piece of text under `root` that is too small as drawn, off the side of the screen, or on top of another.
UNREADABLE = """(root, smallest) => {
    const faults = [], inPlots = [], texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let text; (text = texts.nextNode()); ) {
        const holder = text.parentElement, range = document.createRange();
        range.selectNode(text);
        const box = range.getBoundingClientRect();
        if (!text.data.trim() || !box.width || !holder.checkVisibility({visibilityProperty: true})) continue;
        if (holder.matches('[data-testid=stIconMaterial]')) continue;
        const scale = holder.offsetWidth > 20 ? holder.getBoundingClientRect().width / holder.offsetWidth : 1;
        const size = parseFloat(getComputedStyle(holder).fontSize) * scale * visualViewport.scale;
        if (size < smallest - 0.4) faults.push(`${text.data}: ${size} pixels`);
        if (box.left < -1 || box.right > visualViewport.width + 1) faults.push(`${text.data}: off the screen`);
        if (!holder.closest('.plots, .scoreboard')) continue;
        // A line's box is taller than its letters.
        const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
            && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 0.45 * size;
        for (const other of inPlots) if (overlap(box, other.box)) faults.push(`${text.data}: over ${other.words}`);
        inPlots.push({words: text.data, box});
    }
    return faults;
}"""
# Whether all of a part is on the screen, with nothing in front of its top or its bottom.
IS_IN_VIEW = """part => {
    const box = part.getBoundingClientRect(), middle = box.left + box.width / 2;
    return [box.top + 2, box.bottom - 2].every(level => part.contains(document.elementFromPoint(middle, level)));
}"""


def unreadable(root, screen):
    return root.evaluate(UNREADABLE, screen.smallest_text)


def share_the_screen(slider, plots):
    return slider.evaluate(IS_IN_VIEW) and plots.evaluate(IS_IN_VIEW)


def drag(page, box, start, end):
    """A finger's drag, from one share of the way along a box to another. It gives the way to let go."""
    touch = page.context.new_cdp_session(page)
    for kind, share in (("touchStart", start), ("touchMove", (start + end) / 2), ("touchMove", end)):
        point = {"x": box["x"] + 8 + share * (box["width"] - 16), "y": box["y"] + box["height"] / 2}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})

    def let_go():
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    return let_go
