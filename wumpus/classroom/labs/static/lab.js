// The lab keeps the student's text in the browser at every keystroke, and can save it as a file.
// Neither needs Python, so nothing is lost if Python hangs or never starts.

import { behaviours } from "../../../../bayes/pages/static/client.js";
import { recall, remember } from "../../../../bayes/pages/static/storage.js";
import { download } from "../../../../bayes/pages/static/transfer.js";
import { keepWorkers } from "../../../viewer/page/static/workers.js";
import { Editor } from "./editor.js";

const NOT_KEPT = "This browser does not keep your work here. Download it before you leave.";

behaviours.lab = (client) => {
  const lab = /** @type {typeof client.settings & {editor: string, file: string, starter: string}} */ (client.settings);
  const key = `wumpus-lab ${location.pathname} ${lab.file}`;
  /** @type {Editor} */
  let editor;
  let [atRisk, following] = [false, false];

  function keep() {
    if (following || !(atRisk = !remember(key, editor.text))) return;
    /** @type {HTMLElement} */ (client.find(".writing")).dataset.warning = NOT_KEPT;
  }

  client.shown = () => {
    if (editor) return;
    editor = new Editor(/** @type {HTMLElement} */ (client.find(".editor")), lab.file, recall(key) ?? lab.starter, keep);
    editor.load(new URL(lab.editor, document.baseURI).href);
  };

  // Every tab of a lab shows the same text, so that none can overwrite another's work.
  const follow = () => {
    following = true;
    if (!atRisk) editor.text = recall(key) ?? editor.text;
    following = false;
  };
  addEventListener("storage", (change) => change.key === key && follow());
  addEventListener("pageshow", (shown) => shown.persisted && follow());
  addEventListener("beforeunload", (leaving) => atRisk && leaving.preventDefault());

  for (const type of ["check", "run", "watch", "explore"]) {
    client.actions[type] = () => {
      const seed = /** @type {HTMLInputElement} */ (client.find(".seed")).value || "0";
      client.send({ type, text: editor.text, seed });
      if (type === "check" || type === "run") client.find(".results")?.scrollIntoView({ block: "nearest" });
    };
  }
  client.actions.download = () => {
    const bytes = Array.from(new TextEncoder().encode(editor.text), (byte) => String.fromCharCode(byte));
    download({ name: lab.file, content: btoa(bytes.join("")) }, client);
  };
  client.actions.reset = () => confirm("Replace your work by the starter?") && (editor.text = lab.starter);

  /** The explorer covers the page, but a network is built with its story in sight. */
  function showStory() {
    const story = client.find(".task")?.cloneNode(true);
    if (story) client.root.querySelector(".guest")?.append(story);
  }

  keepWorkers(client);
  const { ask } = client.host;
  client.host.ask = async (question) => {
    /** @type {Awaited<ReturnType<typeof ask>> & {text?: string}} */
    const reply = await ask(question);
    if (reply.text !== undefined) editor.text = reply.text;
    if (reply.guest && question.event?.type === "explore") setTimeout(showStory);
    return reply;
  };
};
