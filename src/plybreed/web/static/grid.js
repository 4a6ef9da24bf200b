// Where a board's cells lie, in units of a hundredth of a cell's width.
export const CELL = 100;

const HEXAGON_RADIUS = CELL / Math.sqrt(3);

/** Hexagons stand on a corner, and each row lies half a cell to the right of the one below. */
export class Grid {
  constructor({ width, height, hexagonal }, flipped) {
    Object.assign(this, { width, height, hexagonal, flipped });
    this.shift = hexagonal ? CELL / 2 : 0;
    this.rise = hexagonal ? 1.5 * HEXAGON_RADIUS : CELL;
    this.cellHeight = hexagonal ? 2 * HEXAGON_RADIUS : CELL;
    this.across = width * CELL + (height - 1) * this.shift;
    this.down = this.cellHeight + (height - 1) * this.rise;
    this.squares = [...Array(width * height).keys()].map((at) => [
      at % width,
      Math.floor(at / width),
    ]);
  }

  centre([x, y]) {
    const [column, row] = this.flipped ? [this.width - 1 - x, this.height - 1 - y] : [x, y];
    return [
      (column + 0.5) * CELL + row * this.shift,
      this.down - this.cellHeight / 2 - row * this.rise,
    ];
  }

  /** The corners of a cell, moved `inset` in from its sides. */
  outline(at, inset) {
    const [x, y] = this.centre(at);
    const sides = this.hexagonal ? 6 : 4;
    const radius = (CELL / 2 - inset) / Math.cos(Math.PI / sides);
    return [...Array(sides).keys()].map((corner) => {
      const angle = ((2 * corner + 1) * Math.PI) / sides;
      return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
    });
  }
}
