/** three.js's layers, by which a camera sees only some of a scene. The picture's own camera sees layer 0. */
export const LAYERS = { occluders: 1, referenceBalls: 2 };
