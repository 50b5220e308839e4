// Calls to the staff API with the session's rights.

const TRIES = 4;

class Refused extends Error {}

function request(method, url, body, onProgress) {
  return new Promise((resolve, reject) => {
    // fetch() cannot report how much of a body has been sent.
    const call = new XMLHttpRequest();
    call.open(method, url);
    call.responseType = "json";
    call.setRequestHeader("X-CSRFToken", document.querySelector("[name=csrfmiddlewaretoken]").value);
    call.setRequestHeader("Content-Type", body instanceof Blob ? "application/octet-stream" : "application/json");
    call.upload.onprogress = ({ loaded }) => onProgress(loaded);
    call.onerror = () => reject(new Error("The connection was lost, or the file could not be read."));
    call.onload = () => {
      if (call.status < 300) return resolve(call.response);
      const { detail = `The server answered ${call.status}.`, problems = [] } = call.response ?? {};
      reject(new (call.status < 500 ? Refused : Error)([detail, ...problems].join(" ")));
    };
    call.send(body);
  });
}

export function post(url, values = {}) {
  return request("POST", url, JSON.stringify(values), () => {});
}

/** PUT a file, again if the connection fails. `onProgress` gets the bytes sent so far. */
export async function send(url, file, onProgress = () => {}) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await request("PUT", url, file, onProgress);
    } catch (error) {
      if (error instanceof Refused || attempt === TRIES) throw error;
      await new Promise((resume) => setTimeout(resume, 1000 * attempt));
    }
  }
}
