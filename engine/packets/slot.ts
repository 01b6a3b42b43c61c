import type { FieldInfo, FieldValue } from '../../dissectors/core/field';
import { comparableOf } from './comparable';

/**
 * `shown`: the value as a tree holds it. `comparable`: as a filter compares it. `ownBytes`: the bytes
 * that the field lies on. `bytesOnward`: a protocol's bytes together with its payload.
 */
export type Form = 'shown' | 'comparable' | 'ownBytes' | 'bytesOnward';

export interface FieldRequest {
  readonly name: string;
  readonly form: Form;
}

/** One name's occurrences in the current frame. The first `count` of each list hold. */
export class Slot {
  count = 0;
  readonly fields: FieldInfo[] = [];
  readonly values: FieldValue[] = [];
  /** Which of its protocol's layers holds the occurrence, from 1. */
  readonly layers: number[] = [];
  readonly name: string;
  readonly form: Form;
  readonly wantsBytes: boolean;

  constructor({ name, form }: FieldRequest) {
    this.name = name;
    this.form = form;
    this.wantsBytes = form === 'ownBytes' || form === 'bytesOnward';
  }

  isFor(field: FieldInfo): boolean {
    return field.name === this.name || (field.also !== undefined && field.also.includes(this.name));
  }

  add(field: FieldInfo, value: FieldValue, layer: number): void {
    const at = this.count++;
    if (this.form === 'shown') this.fields[at] = field;
    this.values[at] = this.form === 'comparable' ? comparableOf(field, value) : value;
    this.layers[at] = layer;
  }
}

/** Fills slots for one frame. It runs only if one of them is asked for. */
export interface Source {
  readonly slots: readonly Slot[];
  fill(): void;
}
