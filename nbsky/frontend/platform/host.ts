// All that the engine knows of the notebook or page around it. hosts/ has the implementations.

/** Some JSON values that Python may change. */
export interface Model {
  /** Whether a Python is listening. */
  readonly live: boolean;
  get(key: string): unknown;
  on(key: string, listener: () => void, signal: AbortSignal): void;
  /** Change values, and tell Python. */
  set(values: Record<string, unknown>): void;
  /** A message of type "x" reaches the Python method `_on_x`. */
  send(message: { type: string; [key: string]: unknown }, buffers?: ArrayBuffer[]): void;
}

/** The document that a widget is in. What is written to it is in the file at the next save. */
export interface NotebookFile {
  readonly path: string;
  /** nbsky's part of the notebook's metadata. */
  read(): Record<string, unknown>;
  write(changes: Record<string, unknown>): void;
  readonly cells: NotebookCell[];
  cell(id: string): NotebookCell | undefined;
  /** The cell whose output an element is in. */
  cellAround(element: Element): NotebookCell | undefined;
  onRenamed(listener: () => void, signal: AbortSignal): void;
}

export interface NotebookCell {
  id: string;
  getSource(): string;
  setSource(text: string): void;
}

/** A part of the browser's storage. See work/places.ts. */
export interface Place {
  name: string;
  formers?: string[];
  /** Once it is, nothing more is stored there. */
  isForgotten?(): boolean;
  keeper?: Keeper;
}

/** What carries a place's work beyond the browser, as a learning platform does. */
export interface Keeper {
  /** Where the work is now, for the student. */
  readonly words: string;
  readonly isSafe: boolean;
  changed(): void;
}

/** The window's event for work that is about to be saved or handed in, or that has changed in storage. */
export const SETTLING = "nbsky-settling";

/** A model's id, and the name of a part of it, such as a tile. */
export type RequestedPart = [id: string, name: string];

/** Ask Python for some parts, by way of a live model. It resolves when Python has sent as many of them as it will. */
export type Request = (model: Model, parts: RequestedPart[], signal: AbortSignal) => Promise<void>;

/** For a host with no Python. None of its models is live, so nothing is ever asked. */
export const NO_PYTHON: Request = () => Promise.reject(new Error("there is no Python to ask."));

export interface Host {
  /** The same object for the same id. */
  model(id: string): Promise<Model>;
  bytes(id: string): Promise<Uint8Array<ArrayBuffer>>;
  /** Only assets/requests.ts calls it. */
  readonly request: Request;
  /** The CSS pixels that a widget will get once it is laid out; 0 if there is no telling. */
  expectedWidth(): number;
  /** Set by a host that has no views, and draws every picture at this size. */
  readonly size?: { width: number; height: number };
  /** Tells people apart where several share one site, and so one `localStorage`. */
  readonly user: string;
  readonly notebook?: NotebookFile;
  /** Whether it is a notebook that shows its outputs in frames. */
  readonly isFramed?: boolean;
  /** Where a site or a page keeps its edits. */
  readonly place?: Place;
  /** A site's own form for handing in. */
  handIn?(): HTMLElement;
}

/** Colab drops larger messages to the kernel than 1 MB, and they grow by a third on the way. */
export const MESSAGE_BYTES = 700_000;
