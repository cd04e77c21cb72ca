// Linked cameras, model to model, with no kernel in between. Python's half is widgets/skybox/links.py.

import { ANGLES } from "./motion.js";

const CHANGES = ANGLES.map((name) => `change:${name}`).join(" ");

/** Set without a report: Python copies the leader's own report to its peers. */
function copy(leader, follower) {
  if (ANGLES.every((name) => leader.get(name) === follower.get(name))) return;
  follower.trigger("nbsky:led");
  follower.set_state(Object.fromEntries(ANGLES.map((name) => [name, leader.get(name)])));
}

/**
 * Copy angles both ways between a skybox and its peers, which may have no view in this page.
 * @param {import("./skybox.js").default} stage The skybox.
 */
export function followPeers(stage) {
  const { model } = stage;
  stage.listen(model, "nbsky:led", () => stage.motion.giveWay());
  stage.whileUnchanged("_peers", (ids, signal) => {
    const connect = (peer) => {
      stage.listen(peer, CHANGES, () => copy(peer, model), signal);
      stage.listen(model, CHANGES, () => copy(model, peer), signal);
    };
    // A peer may be closed, or left out of an exported page.
    ids.forEach((id) => stage.find(id).then(connect, () => {}));
  });
}
