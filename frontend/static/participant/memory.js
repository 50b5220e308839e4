// What a rater has chosen but the server has not yet stored, kept across reloads.

const prefix = (rater) => `likewise:${rater}:`;

/** Storage can be switched off or full. The page then works on without it. */
function withStorage(action) {
  try {
    return action(localStorage);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    return null;
  }
}

/** One rater's notes. Without a rater, as in a preview, nothing is kept. */
export function memoryOf(rater) {
  const use = (action) => (rater ? withStorage(action) : null);
  return {
    read: (name) => use((storage) => JSON.parse(storage.getItem(prefix(rater) + name))),
    write: (name, value) => use((storage) => storage.setItem(prefix(rater) + name, JSON.stringify(value))),
    remove: (name) => use((storage) => storage.removeItem(prefix(rater) + name)),
  };
}

export function forget(rater) {
  withStorage((storage) => {
    for (const key of Object.keys(storage)) if (key.startsWith(prefix(rater))) storage.removeItem(key);
  });
}
