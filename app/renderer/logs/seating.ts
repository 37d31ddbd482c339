/**
 * Gives each line in view the key of a row. A line keeps its row, and with it the selection and the focus. A new line
 * takes over the row of one that has left, so that a fast log does not build and drop a screenful of elements each time.
 */
export function createSeating(): (ids: number[]) => Map<number, number> {
  let seats = new Map<number, number>();
  let built = 0;
  return (ids) => {
    const inView = new Set(ids);
    const free = [...seats].filter(([id]) => !inView.has(id)).map(([, seat]) => seat);
    seats = new Map(ids.map((id) => [id, seats.get(id) ?? free.shift() ?? built++]));
    return seats;
  };
}
