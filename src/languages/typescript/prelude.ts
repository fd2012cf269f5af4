/** The built-in types through which a project's own values flow. Members left out are simply external. */
export const PRELUDE = `
export interface Array<T> {
  [index: number]: T;
  "(element)"(): T;
  at(index: number): T;
  pop(): T;
  shift(): T;
  find(test: (item: T) => unknown): T;
  findLast(test: (item: T) => unknown): T;
  findIndex(test: (item: T) => unknown): number;
  some(test: (item: T) => unknown): boolean;
  every(test: (item: T) => unknown): boolean;
  forEach(action: (item: T) => unknown): void;
  filter(test: (item: T) => unknown): T[];
  map<U>(transform: (item: T) => U): U[];
  flatMap<U>(transform: (item: T) => U[]): U[];
  reduce<U>(step: (total: U, item: T) => U, initial?: U): U;
  sort(compare?: (a: T, b: T) => number): T[];
  toSorted(compare?: (a: T, b: T) => number): T[];
  slice(...range: number[]): T[];
  splice(...range: unknown[]): T[];
  concat(...others: unknown[]): T[];
  reverse(): T[];
  toReversed(): T[];
  values(): T[];
  entries(): [number, T][];
}
export interface Set<T> {
  "(element)"(): T;
  forEach(action: (item: T) => unknown): void;
  values(): T[];
  keys(): T[];
}
export interface Map<K, V> {
  "(element)"(): [K, V];
  get(key: K): V;
  forEach(action: (value: V, key: K) => unknown): void;
  keys(): K[];
  values(): V[];
  entries(): [K, V][];
}
export interface Promise<T> {
  "(await)"(): T;
  then<U>(next: (value: T) => U | Promise<U>, failed?: unknown): Promise<U>;
  catch(failed: unknown): Promise<T>;
  finally(done: unknown): Promise<T>;
}
export interface Generator<T> {
  "(element)"(): T;
}
export interface WeakRef<T> {
  deref(): T;
}
export interface Record<K, V> {
  [key: string]: V;
}
export type ReadonlyArray<T> = T[];
export type ArrayLike<T> = T[];
export type ReadonlySet<T> = Set<T>;
export type ReadonlyMap<K, V> = Map<K, V>;
export type WeakMap<K, V> = Map<K, V>;
export type PromiseLike<T> = Promise<T>;
export type Iterable<T> = Generator<T>;
export type IterableIterator<T> = Generator<T>;
export type AsyncIterable<T> = Generator<T>;
export type AsyncGenerator<T> = Generator<T>;
export type Partial<T> = T;
export type Required<T> = T;
export type Readonly<T> = T;
export type NonNullable<T> = T;
export type NoInfer<T> = T;
export type Pick<T> = T;
export type Omit<T> = T;
export type Exclude<T> = T;
export type Extract<T> = T;

interface ArrayConstructor {
  new <T>(...items: unknown[]): T[];
  from<T>(items: Generator<T>): T[];
}
interface SetConstructor {
  new <T>(items?: Generator<T>): Set<T>;
}
interface MapConstructor {
  new <K, V>(entries?: Generator<[K, V]>): Map<K, V>;
}
interface PromiseConstructor {
  new <T>(start: unknown): Promise<T>;
  resolve<T>(value?: T): Promise<T>;
}
interface ObjectConstructor {
  assign<T, U>(target: T, source: U, ...others: unknown[]): T & U;
  freeze<T>(value: T): T;
  values<V>(record: Record<string, V>): V[];
  entries<V>(record: Record<string, V>): [string, V][];
}
export const Array: ArrayConstructor = null;
export const Set: SetConstructor = null;
export const Map: MapConstructor = null;
export const WeakMap: MapConstructor = null;
export const Promise: PromiseConstructor = null;
export const Object: ObjectConstructor = null;
`;
