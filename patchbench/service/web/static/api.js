// Calls the server, asking for its key when it wants one.

export const base = new URL(".", location.href).href.replace(/\/$/, "");
let key = "";

export const hasKey = () => key !== "";

function askForKey() {
  const dialog = document.getElementById("key-dialog");
  if (key) document.getElementById("key-hint").textContent = "That key was refused. Try again.";
  document.getElementById("docs").hidden = true; // A link cannot carry the key.
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(document.getElementById("key").value.trim());
  });
}

export async function call(route, body) {
  for (;;) {
    // A header holds bytes, so the key goes as its UTF-8.
    const token = String.fromCharCode(...new TextEncoder().encode(key));
    const response = await fetch(`${base}/${route}`, {
      method: body ? "POST" : "GET",
      headers: key ? { Authorization: `Bearer ${token}` } : {},
      body: body && JSON.stringify(body),
    }).catch(() => {
      throw new Error("The server cannot be reached. Your edits are still here; try again.");
    });
    if (response.status === 401) {
      key = await askForKey();
      continue;
    }
    const answer = await response.json().catch(() => ({}));
    if (response.ok) return answer;
    throw new Error(answer.detail ?? `The server answered ${response.status}.`);
  }
}
