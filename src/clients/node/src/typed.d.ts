// The types that follow from an application's `Jobs`.
import type { NewJob } from "./values.js";

/** `T` if there are no `Jobs`. Otherwise nothing fits. */
export type Untyped<Jobs, T> = unknown extends Jobs ? T : never;

export type TypeOf<Jobs> = keyof Jobs & string;

export type InputOf<Jobs, Type extends TypeOf<Jobs>> = unknown extends Jobs
  ? unknown
  : Jobs[Type] extends (input: infer Input) => unknown
    ? Input
    : Jobs[Type];

export type ResultOf<Jobs, Type extends TypeOf<Jobs>> = unknown extends Jobs
  ? unknown
  : Jobs[Type] extends (input: never) => infer Result
    ? Awaited<Result>
    : unknown;

/** A job of one of these types, with that type's input. */
export type JobOf<Jobs, Type extends TypeOf<Jobs> = TypeOf<Jobs>, Fields = NewJob> = unknown extends Jobs
  ? Fields
  : { [Each in Type]: Omit<Fields, "type" | "input"> & { type: Each } & WithInput<InputOf<Jobs, Each>> }[Type];

/** A type whose input is `void` needs none. */
type WithInput<Input> = undefined extends Input ? { input?: Input } : { input: Input };

/** What a value is once it has been through JSON. */
export type Parsed<T> = T extends { toJSON(): infer Written }
  ? Written
  : T extends bigint
    ? number | bigint
    : T extends string | number | boolean
      ? T
      : T extends ReadonlyMap<unknown, infer Value>
        ? Record<string, Parsed<Value>>
        : T extends ReadonlySet<infer Member>
          ? Parsed<Member>[]
          : T extends readonly (infer Member)[]
            ? Member[] extends T
              ? Parsed<Member>[]
              : { [Index in keyof T]: Parsed<T[Index]> }
            : T extends object
              ? { [Key in keyof T]: Parsed<T[Key]> }
              : T;

/** What a step gives for what its function returned. JSON has null for nothing. */
export type StepValue<T> = unknown extends T ? T : undefined extends T ? OrNull<T> : Parsed<T>;

type OrNull<T> = T extends unknown ? (undefined extends T ? null : Parsed<T>) : never;

declare const RESULT: unique symbol;

/** A child's id, which tells `join` the type of its result. */
export type ChildId<Result = unknown> = string & { readonly [RESULT]?: [Result] };

export type Joined<Ids extends readonly string[]> = {
  -readonly [Index in keyof Ids]: Ids[Index] extends ChildId<infer Result> ? Result : unknown;
};

/** What a worker needs of a Standard Schema, as Zod, Valibot and ArkType make them. */
export interface Schema<Takes = unknown, Gives = Takes> {
  readonly "~standard": {
    readonly validate: (value: unknown) => Checked<Gives> | Promise<Checked<Gives>>;
    readonly types?: { readonly input: Takes; readonly output: Gives } | undefined;
  };
}

/** Not a union, from whose other half a validator that is written in place would infer an `undefined` input. */
interface Checked<Value> {
  readonly value?: Value;
  readonly issues?: readonly Issue[] | undefined;
}

interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

/** Nothing fits if a schema would turn down the input that `Jobs` names. */
export type Accepting<Takes, Input> = unknown extends Input ? unknown : [Input] extends [Takes] ? unknown : never;
