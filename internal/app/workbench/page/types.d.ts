// The JSON that the server sends and takes. The Go types of like names define it.

interface Folder {
  name: string;
  path: string;
  generated: boolean;
  notices: string[];
  background: string;
  photos: Photo[];
}

interface Size {
  width: number;
  height: number;
}

interface Photo extends Size {
  name: string;
  channels: number;
  labelled: boolean;
}

interface State {
  version: number;
  classes: { name: string; colour: string }[];
  sheets: Record<number, Sheet | undefined>;
  broken: Record<number, string | undefined>;
  learning: Learning;
  freeName: string;
  saved: { file: string; formula: number } | null;
  run: Run | null;
  commands: { purpose: string; line: string }[];
}

interface Sheet {
  revision: number;
  isPainted: boolean;
  isComplete: boolean;
  canUndo: boolean;
  canRedo: boolean;
}

interface Learning {
  phase: "needs-target" | "needs-background" | "failed" | "fitting" | "searching" | "paused" | "finished";
  problem: string;
  paused: boolean;
  generation: number;
  photos: number;
  formula: Formula | null;
  score: { formula: number; dice: number; problem: string };
}

interface Formula {
  id: number;
  script: string;
  sums: Sum[];
  leastArea: number;
}

interface Sum {
  title: string;
  class: string;
  bias: number;
  isChance: boolean;
  terms: Term[];
  total: number;
}

interface Term {
  map: number;
  weight: number;
  sentence: string;
  off: boolean;
}

interface PixelPoints {
  x: number;
  y: number;
  values: number[];
}

interface Fault {
  message: string;
  hint: string;
  start: number;
  end: number;
}

type Point = [x: number, y: number];

type Tool = "brush" | "eraser" | "box" | "click" | "accept" | "pan";

interface Edit {
  tool: Tool | "accept-all" | "complete" | "clear" | "undo" | "redo";
  class?: string;
  points?: Point[];
  radius?: number;
  formula?: number;
}

interface Answer {
  blocks: { text?: string; isNote?: boolean; figure?: Figure }[];
  next: string;
}

interface Figure extends Size {
  id: number;
  key: { lo: number; hi: number; colours: string[] } | null;
  isPage: boolean;
}

interface Assistance {
  hint: string;
  word: string;
  choices: string[];
  finished: boolean;
  indent: string;
}

interface Run {
  folder: string;
  classes: string[];
  done: number;
  photos: number;
  running: boolean;
  problem: string;
  warnings: string[];
}

interface PhotoResult {
  photo: number;
  counts: number[] | null;
  shares: number[] | null;
  problem: string;
}

interface Scores {
  images: number;
  programs: { dice: number; f1: number; labels_are_marks?: boolean }[];
}

interface Export {
  name: string;
  content: string;
  warnings: string[];
}

/** A part of a picture, in its pixels, with the ends excluded. */
interface Box {
  x0: number;
  y0: number;
  x1: number;
  y1: number;
}
