// Numbers as a person reads them.

const SMALLEST = 0.0001;

// At most four decimals. Only 0 itself reads "0", and only 1 reads "1", since 1 means solved.
export function decimal(value) {
  const rounded = Number(value.toFixed(4));
  if (Math.abs(value - rounded) < 1e-12) return String(rounded);
  if (rounded === 0) return String(Math.sign(value) * SMALLEST);
  return String(rounded === 1 ? 1 - SMALLEST : rounded);
}

export const counted = (count, one, many) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
