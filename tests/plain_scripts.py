"""A slow, plain reading of the script language and gomoku's sensors. It shares no product code."""

import re

DIRECTIONS = [(1, 0), (0, 1), (1, 1), (1, -1)]
OPERAND = r"[A-D]|-?\d+"
TERM = rf"([-+*/])(?:([E-Z])(?:([\w,]+)\))?|({OPERAND}))"


def wrap(number):
    return (number + 2**31) % 2**32 - 2**31


def run(text, sense, c, d):
    """One script for one cell. Returns its result and the terms that it executed."""
    lines = "".join(text.split()).upper().split(";")[:-1]
    variables = {"A": 0, "B": 0, "C": c, "D": d}

    def value(operand):
        return variables[operand] if operand in variables else int(operand.replace("_", "-"))

    index = visits = executed = 0
    while index < len(lines) and visits < 256:
        line, holds = lines[index], True
        index, visits = index + 1, visits + 1
        while guard := re.match(rf"I({OPERAND})([=<>])({OPERAND})\)", line):
            left, right = value(guard[1]), value(guard[3])
            holds &= {"=": left == right, "<": left < right, ">": left > right}[guard[2]]
            line, executed = line[guard.end() :], executed + 2
        if not holds:
            continue
        if line[0] == "F":
            index, executed = int(line[1:]), executed + 1
            continue
        head, expression = line.split("=")
        products = []
        for operator, letter, arguments, operand in re.findall(TERM, "+" + expression):
            given = [value(each) for each in arguments.split(",") if each]
            term = sense(letter, *given) if letter else value(operand)
            executed += 1
            if operator in "+-":
                products.append([1 if operator == "+" else -1, term])
            elif operator == "*":
                products[-1][1] = wrap(products[-1][1] * term)
            elif term:
                quotient = abs(products[-1][1]) // abs(term)
                products[-1][1] = wrap(quotient if products[-1][1] * term > 0 else -quotient)
        total, old = sum(sign * product for sign, product in products), variables[head[0]]
        variables[head[0]] = wrap({"": total, "+": old + total, "-": old - total}[head[1:]])
    return variables["A"], executed


def run_player(scripts, sense_for, c, d):
    """All three scripts. `sense_for(is_mover)` gives the game's sensors for a side."""

    def senses(is_mover, u=0, o=0):
        game = sense_for(is_mover)
        return lambda letter, *given: (
            {"U": u, "O": o}[letter] if letter in "UO" else game(letter, *given)
        )

    attack, attack_cost = run(scripts[0], senses(True), c, d)
    defence, defence_cost = run(scripts[1], senses(False), c, d)
    score, cost = run(scripts[2], senses(True, attack, defence), c, d)
    return score, attack_cost + defence_cost + cost


class Board:
    def __init__(self, width, height, goal, moves):
        self.width, self.height, self.goal = width, height, goal
        self.stones = {square(move): ply % 2 for ply, move in enumerate(moves)}
        self.mover = len(moves) % 2

    def inside(self, x, y):
        return 0 <= x < self.width and 0 <= y < self.height

    def row(self, side, x, y, direction):
        """The row's length, and how many of its ends touch an enemy stone."""
        if not self.inside(x, y) or self.stones.get((x, y)) == 1 - side:
            return 0, 0
        dx, dy = DIRECTIONS[direction % 4]
        length, blocked = 1, 0
        for sign in (1, -1):
            step = 1
            while self.stones.get((x + sign * step * dx, y + sign * step * dy)) == side:
                length, step = length + 1, step + 1
            blocked += self.stones.get((x + sign * step * dx, y + sign * step * dy)) == 1 - side
        return length, blocked

    def windows(self, side, x, y, stones):
        total = 0
        for dx, dy in DIRECTIONS:
            for back in range(self.goal):
                cells = [(x + (i - back) * dx, y + (i - back) * dy) for i in range(self.goal)]
                held = [self.stones.get(cell) for cell in cells]
                on_board = all(self.inside(*cell) for cell in cells)
                total += on_board and held.count(side) == stones and 1 - side not in held
        return total

    def sense(self, side, x, y, letter, *given):
        rows = [self.row(side, x, y, direction) for direction in range(4)]
        longest = max(length for length, _ in rows)
        match letter:
            case "T":
                return longest
            case "S":
                return min(blocked for length, blocked in rows if length == longest)
            case "W":
                return rows[given[0] % 4][0]
            case "K":
                return self.windows(side, x, y, given[0])
            case "V":
                return max(self.row(side, *given, direction)[0] for direction in range(4))
            case "N":
                return self.row(side if given[2] % 2 else 1 - side, *given[:2], given[3])[0]
            case "H":
                return (
                    {None: 0, side: 1, 1 - side: 2}[self.stones.get(given)]
                    if self.inside(*given)
                    else -1
                )
            case "J":
                return int(self.inside(*given) and given not in self.stones)

    def score(self, scripts, move):
        x, y = square(move)

        def sense_for(is_mover):
            side = self.mover if is_mover else 1 - self.mover
            return lambda letter, *given: self.sense(side, x, y, letter, *given)

        return run_player(scripts, sense_for, x, y)


def square(move):
    return ord(move[0]) - ord("a"), int(move[1:]) - 1


ARITIES = {"T": 0, "S": 0, "U": 0, "O": 0, "W": 1, "K": 1, "V": 2, "H": 2, "J": 2, "N": 4}
NUMBERS = [0, 0, 1, 1, 2, 3, 4, 5, 7, -1, -2, 100, 65536, 2**31 - 1, -(2**31)]


def random_script(random, jumps=0.15, longest=7):
    def operand():
        return str(random.choice("AAABBCD" if random.random() < 0.55 else NUMBERS))

    def term():
        if random.random() < 0.55:
            return operand()
        letter = random.choice(list(ARITIES))
        arguments = ",".join(operand().replace("-", "_") for _ in range(ARITIES[letter]))
        return letter + (f"{arguments})" if arguments else "")

    def line(length):
        count = random.choice([0, 0, 0, 1, 1, 2])
        guards = "".join(f"I{operand()}{random.choice('=<>')}{operand()})" for _ in range(count))
        if random.random() < jumps:
            return f"{guards}F{random.randrange(length + 2)};"
        more = "".join(random.choice("+-**/") + term() for _ in range(random.randrange(4)))
        return (
            f"{guards}{random.choice('AAABBCD')}{random.choice(['=', '+=', '-='])}{term()}{more};"
        )

    length = random.randrange(longest + 1)
    return "".join(line(length) for _ in range(length))
