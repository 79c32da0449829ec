// The lower half of the page: its tabs, and the view of the one that is chosen. It says which view
// it wants from the engine, and shows the reply.

import { counted, download, find, make } from "./dom.js";
import { recall, remember } from "./drafts.js";
import { Viewer } from "./editor.js";
import { verilogLanguage } from "./languages.js";
import { Rows } from "./rows.js";
import { LISTING_TITLES, SYMBOL_TITLES, drawListing, drawSymbols } from "./tables.js";

/**
 * @import { Extension } from "@codemirror/state"
 * @import { Work } from "./drafts.js"
 * @import { Isa, Reply, View } from "./engine.js"
 * @import { Links } from "./tables.js"
 *
 * @typedef {object} Listener
 * @property {() => void} needView
 * @property {(view: View) => Promise<Uint8Array<ArrayBuffer> | undefined>} wholeFile
 * @property {(text: string) => Promise<void>} copy
 * @property {() => Work} work
 * @property {() => Links} links
 */

/** Of a longer file the start is shown. */
const SHOWN_BYTES = 256 << 10;
const IMAGE = "Image ";
/** @type {Extension} */
const PLAIN = [];

/** @param {string} name */
const stem = (name) => name.replace(/\.[^.]*$/, "");

/** @param {Uint8Array} bytes */
function hexDump(bytes) {
  const pairs = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));
  const lines = [];
  for (let at = 0; at < bytes.length; at += 16) {
    const row = [...bytes.subarray(at, at + 16)];
    const digits = row.map((byte, index) => (index === 8 ? " " : "") + pairs[byte]).join(" ");
    const text = String.fromCharCode(...row).replace(/[^ -~]/g, ".");
    lines.push(`${at.toString(16).padStart(8, "0")}  ${digits.padEnd(48)}  |${text}|\n`);
  }
  return lines.join("");
}

export class Output {
  /** How programs are highlighted, and so the disassembly. */
  programLanguage = PLAIN;
  #listener;
  #tab = recall("tab") || "Listing";
  /** @type {Isa | undefined} */
  #isa;
  /** @type {Map<string, string>} the format chosen for a segment */
  #formats = new Map();
  /** The view on display is out of date, and not merely blank, if it was drawn for this tab. */
  #drawnFor = "";
  #following = false;
  #document = "";
  #tabs = find("#tabs", HTMLElement);
  #panel = find("#panel", HTMLElement);
  #format = find("#format", HTMLSelectElement);
  #pad = find("#pad", HTMLInputElement);
  #copy = find("#copy", HTMLButtonElement);
  #download = find("#download", HTMLButtonElement);
  #viewer = new Viewer(find("#text", HTMLElement));
  #listing;
  #symbols;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
    this.#listing = new Rows(find("#listing", HTMLElement), LISTING_TITLES, listener.needView);
    this.#symbols = new Rows(find("#symbols", HTMLElement), SYMBOL_TITLES, listener.needView);
    this.#format.onchange = () => {
      this.#formats.set(this.#tab, this.#format.value);
      listener.needView();
    };
    this.#pad.onchange = listener.needView;
    this.#copy.onclick = async () => {
      const binary = this.#isBinary;
      const bytes = await this.#wholeFile();
      if (bytes) await listener.copy(binary ? hexDump(bytes) : new TextDecoder().decode(bytes));
    };
    this.#download.onclick = async () => {
      const name = this.#fileName;
      const bytes = await this.#wholeFile();
      if (bytes) download(name, bytes);
    };
    this.#tabs.onkeydown = (event) => this.#moveByKey(event);
    this.#drawTabs();
  }

  get #segment() {
    return this.#isa?.segments.find(({ name }) => IMAGE + name === this.#tab);
  }

  get #formatName() {
    return this.#formats.get(this.#tab) ?? this.#segment?.format;
  }

  get #isBinary() {
    return this.#formatName === "bin" || this.#formatName === "obj";
  }

  /** An image in the spec's own format is named as the command line names it. */
  get #fileName() {
    const { spec, program } = this.#listener.work();
    const segment = this.#segment;
    if (this.#tab === "Verilog") return `${stem(spec.name)}.v`;
    if (this.#tab === "Reference") return `${stem(spec.name)}.html`;
    if (!segment) return `${stem(program.name)}.dis.s`;
    const name = `${stem(program.name)}.${segment.name.replace(/^\./, "")}`;
    const format = this.#isa?.formats.find(({ name }) => name === this.#formatName);
    return format?.name === segment.format ? name : name + format?.extension;
  }

  #wholeFile() {
    const { view } = this;
    return this.#listener.wholeFile("most" in view ? { ...view, most: Infinity } : view);
  }

  /** @returns {View} */
  get view() {
    const { line } = this.#listener.links();
    const most = SHOWN_BYTES;
    switch (this.#tab) {
      case "Listing":
        return { kind: "listing", ...this.#listing.window, line };
      case "Symbols":
        return { kind: "symbols", ...this.#symbols.window, line };
      case "Disassembly":
        return { kind: "disassembly", most };
      case "Verilog":
        return { kind: "export", name: "verilog", most };
      case "Reference":
        return { kind: "export", name: "html" };
      default: {
        const segment = this.#tab.slice(IMAGE.length);
        const format = this.#formats.get(this.#tab);
        return { kind: "image", segment, format, pad: this.#pad.checked, most };
      }
    }
  }

  /** Has the listing scroll to the program's cursor. */
  follow() {
    this.#following = this.#tab === "Listing";
    if (this.#following) this.#listener.needView();
  }

  /** Forgets what was shown for other work. */
  reset() {
    this.#drawnFor = "";
    this.#formats.clear();
    for (const view of this.#panel.children) view.scrollTo(0, 0);
  }

  /** @param {KeyboardEvent} event */
  #moveByKey(event) {
    const tabs = [...this.#tabs.querySelectorAll("button")];
    const at = tabs.findIndex((tab) => tab === event.target);
    const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % tabs.length, Home: 0, End: -1 }[
      event.key
    ];
    if (to === undefined) return;
    event.preventDefault();
    tabs.at(to)?.focus();
    tabs.at(to)?.click();
  }

  /** @param {string} name */
  #choose(name) {
    this.#tab = name;
    remember("tab", name);
    this.#drawTabs();
    this.#listener.needView();
  }

  #drawTabs() {
    const images = this.#isa?.segments.map(({ name }) => IMAGE + name) ?? [];
    const names = ["Listing", ...images, "Disassembly", "Symbols", "Verilog", "Reference"];
    if (this.#tabs.textContent !== names.join(""))
      this.#tabs.replaceChildren(
        ...names.map((name) =>
          make("button", { role: "tab", onclick: () => this.#choose(name) }, name),
        ),
      );
    if (this.#isa && !names.includes(this.#tab)) return this.#choose(images[0]);
    const chosen = Math.max(names.indexOf(this.#tab), 0);
    this.#tabs.querySelectorAll("button").forEach((tab, index) => {
      tab.ariaSelected = String(index === chosen);
      tab.tabIndex = index === chosen ? 0 : -1;
    });
    this.#panel.ariaLabel = this.#tab;
    for (const choice of [this.#format, this.#pad])
      if (choice.parentElement) choice.parentElement.hidden = !this.#segment;
    this.#copy.hidden = this.#download.hidden = ["Listing", "Symbols"].includes(this.#tab);
    if (!this.#format.length)
      for (const { name, help } of this.#isa?.formats ?? [])
        this.#format.append(make("option", { value: name }, `${name}: ${help}`));
    this.#format.value = this.#formatName ?? "";
  }

  /**
   * @param {string | undefined} id of the view to show
   * @param {"" | "stale" | "vacant"} state
   */
  #display(id, state, remark = "") {
    if (state !== "stale")
      for (const view of this.#panel.querySelectorAll(".view"))
        view.toggleAttribute("hidden", view.id !== id);
    this.#drawnFor = id || state === "stale" ? this.#tab : "";
    this.#panel.className = state;
    Object.assign(find("#remark", HTMLElement), { textContent: remark, hidden: !remark });
  }

  /**
   * Dims what was there, so that the page does not flash while a line is half typed.
   * @param {string} why
   */
  withhold(why) {
    this.#copy.disabled = this.#download.disabled = true;
    this.#display(undefined, this.#drawnFor === this.#tab ? "stale" : "vacant", why);
  }

  /**
   * @param {View} view the one that was asked for
   * @param {Reply} reply
   */
  show(view, { isa, listing, symbols, file, refusal }) {
    if (!isa) return this.withhold("The spec has errors.");
    const tab = this.#tab;
    this.#isa = isa;
    this.#drawTabs();
    if (tab !== this.#tab) return;
    if (file) this.#showFile(file.bytes, file.length);
    else if (listing && "first" in view) {
      const drawn = drawListing(listing, isa, this.#listener.links());
      this.#showRows(this.#listing, view, listing.total, drawn, "The program has no words yet.");
      if (this.#following && listing.found >= 0) this.#listing.reveal(listing.found);
      this.#following = false;
    } else if (symbols && "first" in view) {
      const drawn = drawSymbols(symbols, isa);
      this.#showRows(this.#symbols, view, symbols.total, drawn, "The program defines no names.");
    } else this.withhold(refusal?.[0]?.message ?? "The program has errors.");
  }

  /**
   * @param {Rows} table
   * @param {{ kind: string, first: number }} view
   * @param {number} total
   * @param {{ rows: HTMLTableRowElement[], columns: string }} drawn
   * @param {string} ifEmpty
   */
  #showRows(table, { kind, first }, total, { rows, columns }, ifEmpty) {
    if (!total) return this.#display(undefined, "vacant", ifEmpty);
    this.#display(kind, "");
    if (!table.show(total, first, rows, columns)) this.#listener.needView();
  }

  /**
   * @param {Uint8Array} bytes
   * @param {number} length
   */
  #showFile(bytes, length) {
    const fresh = this.#drawnFor !== this.#tab;
    const shown = this.#isBinary ? bytes.subarray(0, SHOWN_BYTES / 8) : bytes;
    const text = this.#isBinary ? hexDump(shown) : new TextDecoder().decode(shown);
    this.#copy.disabled = this.#download.disabled = false;
    this.#download.title = `${this.#fileName}, ${counted(length, "byte")}`;
    if (!length) return this.#display(undefined, "vacant", "This segment has no words.");
    if (this.#tab === "Reference") {
      this.#display("reference", "");
      if (text !== this.#document) this.#showDocument(text, fresh);
      return;
    }
    const cut = `This is the start of ${counted(length, "byte")}. Copy and Download give them all.`;
    this.#display("text", "", shown.length < length ? cut : "");
    const language = { Verilog: verilogLanguage, Disassembly: this.programLanguage }[this.#tab];
    this.#viewer.show(text, language ?? PLAIN, fresh);
  }

  /**
   * The frame runs no script. Writing into it, unlike loading it, lets it keep its place while the
   * spec is edited, and lets the document's links lead to its own parts.
   * @param {string} html
   * @param {boolean} fromTop
   */
  #showDocument(html, fromTop) {
    const frame = find("#reference", HTMLIFrameElement).contentWindow;
    if (!frame) return;
    const top = fromTop ? 0 : frame.scrollY;
    frame.document.open();
    frame.document.write(html);
    frame.document.close();
    frame.scrollTo({ top, behavior: "instant" });
    this.#document = html;
  }
}
