// The pair's side of a room. docs/room.md has the API.
//
// The saved practice is the queue: the room says how many moves it has, and is sent the rest. So the
// queue survives all that the practice survives, and nothing that the pair does waits for it.

import { answered, namesIn } from "./dialogs";
import { box, button, fill, messageOf, notify, withdraw } from "./dom";
import type { Settings } from "./protocol";
import type { Python } from "./python";
import type { Session } from "./session";
import { randomKey } from "./storage";
import type { Membership } from "./storage";

const RETRY = 3000; // Milliseconds.
const PATIENCE = 15_000;
const LOOK_AGAIN = 20_000;
const MOST_MOVES = 50;

interface Picked {
  kata: string;
  at: string;
  role: string;
  rules: string[];
  turn_minutes: number;
  full: boolean;
}

interface News {
  room: Membership;
  practice: string;
  /** How many there are. */
  moves: number;
  status: object;
}

interface Receipt {
  moves: number;
  warning: string;
}

/** The room's own words for why it will not take a request. */
class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

const isFinal = (error: unknown) =>
  error instanceof Refusal && error.status < 500 && error.status !== 429;

const sleep = (time: number) => new Promise((resolve) => setTimeout(resolve, time));

async function call<Answer>(secret: string, route: string, body?: object): Promise<Answer> {
  const post = { method: "POST", headers: { "Content-Type": "application/json" } };
  const response = await fetch(`../room/${encodeURIComponent(secret)}/${route}`, {
    ...(body && { ...post, body: JSON.stringify(body) }),
    cache: "no-store",
    signal: AbortSignal.timeout(PATIENCE),
  });
  if (response.ok) return (await response.json()) as Answer;
  const { error } = (await response.json().catch(() => ({}))) as { error?: string };
  throw new Refusal(response.status, error ?? "There is no room at this address.");
}

function settingsOf({ at, role, rules, turn_minutes }: Picked): Settings {
  return {
    at: at || undefined,
    role: role || undefined,
    rules,
    minutes: turn_minutes || undefined,
  };
}

const inBrief = (picked: Picked) => JSON.stringify([picked.kata, settingsOf(picked)]);

// Joining

/** The coach's settings, with the pair's names. If the coach has picked another kata, goes there. */
export async function askToJoin(
  secret: string,
  kata: string,
): Promise<{ settings: Settings; room: Membership } | null> {
  const picked = await waitForPick(secret);
  if (!picked) return null;
  if (picked.kata !== kata) {
    const query = new URLSearchParams({ room: secret }).toString();
    location.assign(`../${encodeURIComponent(picked.kata)}/play.html?${query}`);
    return null;
  }
  if (picked.full) notify("room", "The room is full, so the coach will not see your moves.");
  if (!(await answered("join"))) return null;
  withdraw("picked");
  return {
    settings: { ...settingsOf(picked), names: namesIn("pair") },
    room: { secret, key: randomKey(), picked: inBrief(picked) },
  };
}

async function waitForPick(secret: string): Promise<Picked | null> {
  for (; ; await sleep(RETRY)) {
    try {
      const picked = await call<Picked>(secret, "settings");
      if (picked.kata) {
        withdraw("room");
        return picked;
      }
      notify("room", "Waiting for the coach to pick a kata.");
    } catch (error) {
      notify("room", isFinal(error) ? messageOf(error) : "The room does not answer. Trying again.");
      if (isFinal(error)) return null;
    }
  }
}

// Reporting

export class Reporter {
  private isSending = false;
  /** The coach's last pick that the pair was told of. */
  private announced = "";
  /** What the room has acknowledged since the page was loaded. `moves` is null until it has. */
  private sent = { key: "", moves: null as number | null, news: "" };

  constructor(
    private readonly session: Session,
    private readonly python: Promise<Python>,
    private readonly joinAgain: (secret: string) => void,
  ) {
    setInterval(() => void this.lookForAnotherPick(), LOOK_AGAIN);
  }

  /** Starts to send whatever the room lacks, and returns at once. */
  wake(): void {
    const { room, practice } = this.session.saved;
    box("room").hidden = !(room && practice);
    if (this.isSending) return;
    this.isSending = true;
    void this.sendAll().finally(() => (this.isSending = false));
  }

  private async sendAll(): Promise<void> {
    if (!this.news()) return;
    fill(box("room"), "Sending…");
    for (let news; (news = this.news());) {
      try {
        await this.send(news);
      } catch (error) {
        if (isFinal(error)) {
          fill(box("room"), "Not in the room");
          return notify("room", messageOf(error));
        }
        fill(box("room"), "Not connected. Your moves will be sent later.");
        await sleep(RETRY);
      }
    }
    fill(box("room"), "In the room");
  }

  private news(): News | null {
    const { view, saved } = this.session;
    const { room, practice } = saved;
    if (!room || !practice || !view) return null;
    const news = { room, practice, moves: view.trail.length, status: view.standing };
    if (room.key !== this.sent.key) this.sent = { key: room.key, moves: null, news: "" };
    return this.sent.news === gist(news) ? null : news;
  }

  private async send(news: News): Promise<void> {
    const first = this.sent.moves ?? 0;
    const isBehind = this.sent.moves !== null && first < news.moves;
    const moves = isBehind ? await this.moves(news.practice, first) : [];
    const report = {
      key: news.room.key,
      now: Date.now() / 1000,
      first,
      moves,
      status: news.status,
    };
    const receipt = await call<Receipt>(news.room.secret, "reports", report);
    const hasAll = receipt.moves >= news.moves;
    this.sent = { key: news.room.key, moves: receipt.moves, news: hasAll ? gist(news) : "" };
    if (receipt.warning) notify("room", receipt.warning);
    else withdraw("room");
    if (isBehind && receipt.moves === first) await sleep(RETRY);
  }

  private async moves(practice: string, first: number): Promise<object[]> {
    const python = await this.python;
    const reply = await python.moves({ command: "moves", practice, first, most: MOST_MOVES });
    return reply.ok ? reply.moves : [];
  }

  private async lookForAnotherPick(): Promise<void> {
    const { room } = this.session.saved;
    const picked = room && (await call<Picked>(room.secret, "settings").catch(() => null));
    if (!room || !picked?.kata || [room.picked, this.announced].includes(inBrief(picked))) return;
    this.announced = inBrief(picked);
    const begin = button("Begin it", () => this.joinAgain(room.secret));
    notify("picked", "The coach has picked something new. ", begin);
  }
}

const gist = ({ moves, status }: News) => JSON.stringify([moves, status]);
