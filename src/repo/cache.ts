import { mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import type Database from "libsql";
import type { Repository } from "./repository.ts";

const MAX_BYTES = 1024 ** 3;
const OTHER_BUILDS_KEPT_MS = 24 * 60 * 60 * 1000;
const LOCK_WAIT_MS = 200;
const SCHEMA = "CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, checksum INTEGER, value BLOB)";

export function cacheFolder(repository: Repository | undefined): string | undefined {
  return process.env.HOLDFAST_CACHE_DIR || (repository && join(repository.commonDir, "holdfast"));
}

/** Bytes by key. Any fault reads as a miss or drops a write, because everything in it can be computed again. */
export class Cache {
  private database: Database.Database | undefined;
  private reader: Database.Statement | undefined;
  private readonly file: string;

  constructor(private readonly folder: string | undefined) {
    this.file = join(folder ?? "", `cache-${HOLDFAST_BUILD}.db`);
    if (folder === undefined) return;
    try {
      mkdirSync(folder, { recursive: true });
      const Sqlite = createRequire(import.meta.url)("libsql") as typeof Database;
      this.database = new Sqlite(this.file);
      this.database.exec(`PRAGMA busy_timeout = ${LOCK_WAIT_MS}; PRAGMA page_size = 16384; PRAGMA synchronous = OFF`);
      this.database.exec(SCHEMA);
      this.reader = this.database.prepare("SELECT checksum, value FROM entries WHERE key = ?");
    } catch (error) {
      this.giveUp(error);
    }
  }

  get enabled(): boolean {
    return this.database !== undefined;
  }

  get(key: string): Buffer | undefined {
    return this.attempt(() => {
      const row = this.reader!.get([key]) as { checksum: number; value: Buffer } | undefined;
      return row && crc32(row.value, crc32(key)) === row.checksum ? row.value : undefined;
    });
  }

  /** The keys that start with `prefix`, newest first. */
  keys(prefix: string): string[] {
    const rows = this.attempt((database) =>
      database
        .prepare("SELECT key FROM entries WHERE key > ? AND key < ? ORDER BY rowid DESC")
        .all([prefix, `${prefix}~`]),
    );
    return (rows ?? []).map((row) => (row as { key: string }).key);
  }

  /** Stores `entries` and drops `removed` in one transaction. */
  write(entries: readonly (readonly [key: string, value: Uint8Array])[], removed: readonly string[] = []): void {
    if (entries.length === 0) return;
    this.attempt((database) => {
      const insert = database.prepare("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)");
      const remove = database.prepare("DELETE FROM entries WHERE key = ?");
      database.exec("BEGIN IMMEDIATE");
      for (const key of removed) remove.run([key]);
      for (const [key, value] of entries) {
        insert.run([key, crc32(value, crc32(key)), Buffer.from(value.buffer, value.byteOffset, value.length)]);
      }
      database.exec("COMMIT");
    });
  }

  /** Keeps the folder bounded: drops other builds' idle caches, and this one if it has outgrown its limit. */
  trim(): void {
    this.attempt(() => {
      for (const name of readdirSync(this.folder!).filter((entry) => /^cache-\w+\.db/.test(entry))) {
        const file = join(this.folder!, name);
        const { size, mtimeMs } = statSync(file);
        if (file === this.file ? size > MAX_BYTES : Date.now() - mtimeMs > OTHER_BUILDS_KEPT_MS) rmSync(file);
      }
    });
  }

  close(): void {
    this.database?.close();
    this.database = undefined;
  }

  private attempt<T>(action: (database: Database.Database) => T): T | undefined {
    try {
      return this.database && action(this.database);
    } catch (error) {
      this.giveUp(error);
      return undefined;
    }
  }

  /** Runs on without the cache. A damaged file is removed, so that the next run starts a sound one. */
  private giveUp(error: unknown): void {
    try {
      if (this.database?.inTransaction) this.database.exec("ROLLBACK");
      if (/malformed|not a database|corrupt/i.test(String(error))) rmSync(this.file, { force: true });
    } catch {
      // A read-only folder keeps its damaged file.
    }
    this.close();
  }
}
