// A model of what in JavaScript's library passes a program's own types along.
// A name here stands for that name in any module of a library.

type Partial<T> = T;
type Required<T> = T;
type Readonly<T> = T;
type NonNullable<T> = T;
type NoInfer<T> = T;
type Record<K, V> = { [P in K]: V };
type Pick<T, K extends keyof T> = { [P in K]: T[P] };
type Omit<T, K> = { [P in keyof T]: T[P] };
type Exclude<T, U> = T extends U ? never : T;
type Extract<T, U> = T extends U ? T : never;
type Awaited<T> = T extends Promise<infer V> ? V : T;
type ReturnType<F> = F extends (...given: any) => infer R ? R : any;
type InstanceType<F> = F extends new (...given: any) => infer R ? R : any;
type Parameters<F> = F extends (a: infer A, b: infer B, c: infer C) => any ? [A, B, C] : any;

class Object {
  constructor: Function;
  toString(): string;
  valueOf(): Object;
  hasOwnProperty(key: string): boolean;
  static keys(object: any): string[];
  static values<V>(object: Record<string, V>): V[];
  static entries<V>(object: Record<string, V>): [string, V][];
  static assign<A, B, C>(target: A, first?: B, second?: C, ...rest: any[]): A & B & C;
  static freeze<T>(object: T): T;
  static create(prototype: any, ...rest: any[]): any;
  static getPrototypeOf(object: any): any;
}
class Function {
  name: string;
  length: number;
  prototype: any;
  call<R>(this: (...given: any) => R, ...given: any[]): R;
  apply<R>(this: (...given: any) => R, ...given: any[]): R;
  bind<F>(this: F, ...given: any[]): F;
}
class Boolean {}
class Number {}
class RegExp { exec(text: string): string[]; test(text: string): boolean; }
class Error { message: string; name: string; stack: string; }
class String {
  length: number;
  [at: number]: string;
  __element(): string;
  slice(...range: any[]): string; substring(...range: any[]): string; trim(): string; charAt(at: number): string;
  toLowerCase(): string; toUpperCase(): string; repeat(count: number): string; split(...around: any[]): string[];
  replace(old: any, by: string | ((...parts: string[]) => string)): string; match(pattern: any): string[];
}

interface Iterable<T> { __element(): T; next(): { value: T, done: boolean }; }
type Iterator<T> = Iterable<T>;
type IterableIterator<T> = Iterable<T>;
type AsyncIterable<T> = Iterable<T>;
type AsyncIterableIterator<T> = Iterable<T>;
type Generator<T> = Iterable<T>;
type AsyncGenerator<T> = Iterable<T>;
type ArrayLike<T> = Array<T>;
type ReadonlyArray<T> = Array<T>;
class Array<T> implements Iterable<T> {
  length: number;
  [at: number]: T;
  static isArray(value: any): value is Array<any>;
  static from<V>(items: Iterable<V>): V[];
  static from<V, U>(items: Iterable<V>, change: (item: V, at: number) => U): U[];
  at(at: number): T; pop(): T; shift(): T; push(...items: T[]): number; unshift(...items: T[]): number;
  slice(...range: any[]): T[]; splice(at: number, count?: number, ...items: T[]): T[]; concat(...items: (T | T[])[]): T[];
  reverse(): T[]; toReversed(): T[]; fill(item: T): T[]; join(between?: string): string;
  sort(order?: (left: T, right: T) => number): T[]; toSorted(order?: (left: T, right: T) => number): T[];
  forEach(action: (item: T, at: number, all: T[]) => void): void;
  some(test: (item: T, at: number, all: T[]) => any): boolean; every(test: (item: T, at: number, all: T[]) => any): boolean;
  findIndex(test: (item: T, at: number) => any): number; findLastIndex(test: (item: T, at: number) => any): number;
  find<S>(test: (item: T, at: number) => item is S): S; find(test: (item: T, at: number) => any): T;
  findLast(test: (item: T, at: number) => any): T;
  filter<S>(test: (item: T, at: number) => item is S): S[]; filter(test: (item: T, at: number, all: T[]) => any): T[];
  map<U>(change: (item: T, at: number, all: T[]) => U): U[]; flatMap<U>(change: (item: T, at: number) => U | U[]): U[];
  flat<U>(this: (U | U[])[]): U[];
  reduce(join: (sum: T, item: T, at: number) => T): T; reduce<U>(join: (sum: U, item: T, at: number) => U, first: U): U;
  reduceRight<U>(join: (sum: U, item: T, at: number) => U, first: U): U;
  values(): Iterable<T>; entries(): Iterable<[number, T]>;
}
type ReadonlySet<T> = Set<T>;
class Set<T> implements Iterable<T> {
  constructor(items?: Iterable<T>);
  add(item: T): this; forEach(action: (item: T) => void): void; keys(): Iterable<T>; values(): Iterable<T>;
}
type ReadonlyMap<K, V> = Map<K, V>;
class Map<K, V> implements Iterable<[K, V]> {
  constructor(entries?: Iterable<[K, V]>);
  get(key: K): V; set(key: K, value: V): this; forEach(action: (value: V, key: K) => void): void;
  keys(): Iterable<K>; values(): Iterable<V>; entries(): Iterable<[K, V]>;
}
class WeakMap<K, V> extends Map<K, V> {}
class WeakSet<T> extends Set<T> {}
class WeakRef<T> { constructor(target: T); deref(): T; }
type PromiseLike<T> = Promise<T>;
class Promise<T> {
  constructor(work: (resolve: (value: T) => void, reject: (reason: any) => void) => void);
  __awaited(): T;
  static resolve<V>(value?: V | Promise<V>): Promise<V>;
  static all<V>(values: Iterable<V | Promise<V>>): Promise<V[]>;
  then<U>(next: (value: T) => U | Promise<U>, ...rest: any[]): Promise<U>;
  catch(recover: (reason: any) => any): Promise<T>; finally(action: () => any): Promise<T>;
}

// React's components and hooks.
type FC<P> = (props: P) => any;
type FunctionComponent<P> = FC<P>;
type ComponentType<P> = FC<P>;
type PropsWithChildren<P> = P;
class Component<P, S> { constructor(props: P); props: P; state: S; setState(state: S): void; }
class PureComponent<P, S> extends Component<P, S> {}
interface __Context<T> {}
function createContext<T>(value: T): __Context<T>;
function useContext<T>(context: __Context<T>): T;
function useState<T>(first?: T | (() => T)): [T, (next: T | ((last: T) => T)) => void];
function useRef<T>(first?: T): { current: T };
function useMemo<T>(make: () => T, inputs: any): T;
function useCallback<F>(callback: F, inputs: any): F;
function memo<F>(component: F): F;
function structuredClone<T>(value: T): T;
