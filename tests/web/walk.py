"""A seeded random walk over the page's actions, which checks what must always hold.

The seed settles each choice among the controls. Players' moves, and what has arrived by the time
of a choice, are not settled, so a failure lists the steps that led to it.
"""

import re
import time
from collections import Counter
from contextlib import suppress
from random import Random

from playwright.sync_api import Error, expect

from tests.web.pages import go_to

LONGEST_WAIT = 10  # seconds, for the requests that an act starts
TOUR, STAY = ("play", "inside", "play", "tree", "play", "breed", "play", "arena"), 12
PASTED = ("1. e4 e5 2. Nf3 Nc6 *", "1. f3 e5 2. g4 Qh4# 0-1", "1. d4 d5 1-0", "[[3,5],[2,9]]")
TYPED = ("", "1", "2", "-1", "0.5", "1e9", "9" * 30, "Ann", "a,b", "<b>", "ü" * 300)
RAW = re.compile(
    r"Traceback|\b(undefined|NaN|null|Infinity|NoneType)\b|\[object |\w+Error\b|The server failed"
    r"|(Input|List|String|Value|Dictionary) should|Field required|Extra inputs|Errno"
)
CHANCE = re.compile(r"(?<![\w.])([-\u2212]?\d[\d,]*(?:\.\d+)?) ?%")
CONTROLS = """() => {
    const within = document.querySelector("dialog[open]") ?? document;
    const all = within.querySelectorAll("nav a, button, select, input, textarea, summary");
    window.controls = [...all].filter(
        (it) => it.checkVisibility() && !it.matches(":disabled, [type=file], [type=range]"));
    const caption = (it) => it.querySelector(":scope > span") ?? it;
    return controls.map((it) => ({
        kind: it.type === "checkbox" ? "button" : it.localName,
        name: it.ariaLabel ?? caption(it.labels?.[0] ?? it).innerText,
        options: [...(it.options ?? [])].map((option) => option.value),
        group: it.closest("nav, .sheet, .stage, .chips, .weights, .setting, table")?.className,
    }));
}"""
STATE = """async () => {
    const { SharedList, recall } = await import("./storage.js");
    const shown = [...document.querySelectorAll(".play-view .sheet button")];
    const main = document.querySelector("main");
    const spoken = [...main.querySelectorAll("[aria-label], title")];
    const lineOf = (game) => game && { ...game.line, id: game.id };
    return {
        text: [document.body.innerText, ...spoken.map((it) => it.ariaLabel ?? it.textContent)],
        labels: shown.map((it) => it.textContent),
        hasMoves: shown.some((it) => !it.matches(".roll")),
        line: lineOf(recall("game")?.game),
        kept: new SharedList("shelf").items.map(lineOf),
    };
}"""


def unmarked(labels):
    return tuple(re.sub(r"(?<=.)[?!]{1,2}$", "", it) for it in labels)


def goes_on_from(longer, shorter):
    """A secret move is spelled otherwise for each viewer."""
    pairs = zip(shorter, longer, strict=False)
    return len(longer) >= len(shorter) and all(a == b or "?" in a[0] + b[0] for a, b in pairs)


class Walk:
    def __init__(self, pages, seed, games, avoided=None):
        """`pages` are tabs of one browser. Controls whose names match `avoided` are left alone."""
        self.pages, self.page, self.random = pages, pages[0], Random(seed)
        self.games, self.avoided = games, avoided
        self.steps = []
        self.seen = {}  # by a game's deal and moves: its name, and its labels if it hides nothing
        self._deleted = set()  # the deals of games deleted on request, which a tab may still show
        self._legal, self._pending, self._may_lose = {}, set(), 0
        for page in pages:
            page.on("request", lambda it: self._pending.add(it))
            page.on("requestfailed", lambda it: self._pending.discard(it))
            page.on("requestfinished", lambda it, page=page: self._arrived(page, it))
            page.on("dialog", lambda it: it.accept(self.random.choice(("tictactoe,size=x", ""))))

    def run(self, steps):
        acts = {self._use_a_control: 55, self._move: 25, self._touch_the_board: 6}
        acts |= {self._press_a_key: 5, self._paste: 3, self._reload: 3, self._change_tab: 3}
        try:
            for step in range(steps):
                if step % STAY == 0:  # so that even a short walk sees every view
                    self.steps.append(f"go to {(view := TOUR[step // STAY % len(TOUR)])}")
                    self.page.evaluate(f"location.hash = '{view}'")
                    self._wait()
                with suppress(Error):  # the page has drawn that control anew
                    self.random.choices(list(acts), list(acts.values()))[0]()
                if self.random.random() < 0.8:  # or the next act comes while this one is under way
                    self._wait()
                self._check()
            self._reopen_every_game()
        except AssertionError as fault:
            fault.add_note("\n".join(["The last steps:", *self.steps[-25:]]))
            raise

    def _arrived(self, page, request):
        self._pending.discard(request)
        if request.url.endswith("/api/position"):
            self._legal[page] = request

    def _wait(self):
        deadline = time.monotonic() + LONGEST_WAIT
        self.page.wait_for_timeout(20)
        while self._pending and time.monotonic() < deadline:
            self.page.wait_for_timeout(20)
        self._pending.clear()

    def _use_a_control(self):
        controls = list(enumerate(self.page.evaluate(CONTROLS)))
        if self.avoided:
            controls = [(at, it) for at, it in controls if not re.match(self.avoided, it["name"])]
        if not controls:
            return
        sizes = Counter(it["group"] for _, it in controls)
        weights = [1 if it["group"] is None else 3 / sizes[it["group"]] for _, it in controls]
        [(at, control)] = self.random.choices(controls, weights)
        element, name = self.page.evaluate_handle(f"controls[{at}]"), control["name"]
        self.steps.append(f"{control['kind']} {name[:60]!r}")
        if name == "Yes, delete":
            self._may_lose = len(self.seen) if "all " in self.page.inner_text("dialog") else 1
        if control["kind"] == "select":
            options = [it for it in control["options"] if name != "Game" or it in self.games]
            self.steps[-1] += f": {(option := self.random.choice(options or [' ']))!r}"
            element.select_option(option, timeout=2000)
        elif control["kind"] in ("input", "textarea"):
            self.steps[-1] += f": {(text := self.random.choice(TYPED + PASTED))[:30]!r}"
            element.fill(text, timeout=2000)
            element.press("Tab", timeout=2000)
        else:
            element.click(timeout=2000, click_count=1 + (self.random.random() < 0.1), force=True)

    def _move(self):
        box, request = self.page.get_by_label("Type a move"), self._legal.get(self.page)
        view = request and box.count() and box.is_enabled() and request.response().json()
        if (
            not (moves := view and view.get("position", {}).get("moves"))
            or self.page.locator("dialog").count()
        ):
            return self._use_a_control()
        self.steps.append(f"move {(move := self.random.choice(moves)['name'])}")
        box.fill(move, timeout=2000)
        return box.press("Enter", timeout=2000)

    def _touch_the_board(self):
        if (drawings := self.page.locator("main svg:visible:not(.icon)")).count():
            drawings.first.scroll_into_view_if_needed(timeout=2000)
            if box := drawings.first.bounding_box(timeout=2000):
                x, y = (self.random.random() for _ in "xy")
                self.steps.append(f"touch {x:.2f}, {y:.2f}")
                self.page.mouse.click(box["x"] + x * box["width"], box["y"] + y * box["height"])

    def _press_a_key(self):
        self.page.evaluate("document.activeElement.blur()")
        key = self.random.choice(("ArrowLeft", "ArrowLeft", "ArrowRight", "Home", "End", "f"))
        self.steps.append(f"key {key}")
        self.page.keyboard.press(key)

    def _paste(self):
        if (box := self.page.get_by_label("A position such")).count():
            self.steps.append(f"paste {(text := self.random.choice(PASTED))}")
            box.evaluate("(it) => (it.closest('details').open = true)")
            box.fill(text, timeout=2000)
            self.page.get_by_role("button", name="Start from it").click(timeout=2000)

    def _reload(self):
        self.steps.append("reload")
        self.page.reload()

    def _change_tab(self):
        self.page = self.random.choice(self.pages)
        self.steps.append(f"tab {self.pages.index(self.page)}")

    def _check(self):
        state = self.page.evaluate(STATE)
        for text in state["text"]:
            assert not (raw := RAW.search(text)), text[max(raw.start() - 150, 0) : raw.end() + 150]
            for found in CHANCE.finditer(text):
                chance = float(found[1].replace(",", "").replace("\u2212", "-"))
                assert 0 <= chance <= 100, text[max(found.start() - 150, 0) : found.end() + 150]
        assert not any(page.faults for page in self.pages), [page.faults for page in self.pages]
        self._check_that_games_are_kept(state)

    def _check_that_games_are_kept(self, state):
        def is_kept(deal, moves):
            return any(
                it["deal"] == deal and goes_on_from(it["moves"], moves) for it in state["kept"]
            )

        lost = [it for it in self.seen if not is_kept(*it)]
        assert len({deal for deal, _ in lost}) <= self._may_lose, [self.seen[it] for it in lost]
        if lost:
            self.seen = {key: it for key, it in self.seen.items() if key not in lost}
            self._deleted |= {deal for deal, _ in lost}
            self._may_lose = 0
        if state["hasMoves"]:
            line = state["line"]
            labels = () if "viewer" in line else unmarked(state["labels"])
            key = line["deal"], tuple(line["moves"])
            if line["deal"] not in self._deleted or is_kept(*key):
                self.seen[key] = line["game"], labels

    def _reopen_every_game(self):
        """As a person would. What is opened goes to the top of its list, so the last is next."""
        self.page, *others = self.pages
        for other in others:
            other.close()
        page, left = self.page, dict(self.seen)
        page.reload()
        go_to(page, "Play")
        self._open(page.get_by_role("button", name="New game"), left)
        page.locator(".games summary").click()
        games = page.locator(".games td:first-child button")
        lines = page.get_by_role("button", name=re.compile("Back to the .*line"))
        for _ in self.page.evaluate(STATE)["kept"] * bool(left):
            expect(games.first).to_be_visible()
            while (more := page.get_by_role("button", name="Show more")).count():
                more.click()
            self._open(games.last, left)
            for _ in range(lines.count()):
                if lines.count():
                    self._open(lines.last, left)
            if not left:
                break
        assert not left, list(left.values())

    def _open(self, link, left):
        link.click()
        expect(self.page.locator(".play-view")).to_have_attribute("aria-busy", "false")
        state = self.page.evaluate(STATE)
        line, shown = state["line"], unmarked(state["labels"])
        for (deal, moves), (_, labels) in list(left.items()):
            is_shown = shown[: len(labels)] == labels and goes_on_from(line["moves"], moves)
            if deal == line["deal"] and is_shown:
                del left[deal, moves]
