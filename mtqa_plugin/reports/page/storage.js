// What the browser remembers, for any page. In Chromium all local files share it, so it holds no text of a job.

const storage = {
  prefix: "mtqa:",
  get(key) {
    try { return JSON.parse(localStorage.getItem(this.prefix + key)); } catch { return null; }
  },
  // Null removes the key. False where the browser refuses, or has no room.
  set(key, value) {
    try {
      if (value === null) localStorage.removeItem(this.prefix + key);
      else localStorage.setItem(this.prefix + key, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  },
  keys(start) {
    try {
      return Object.keys(localStorage).filter((key) => key.startsWith(this.prefix + start)).map((key) => key.slice(this.prefix.length));
    } catch {
      return [];
    }
  },
};

// Dark mode follows the system until the button is pressed.
function startTheme(button) {
  const setDark = (dark) => button.setAttribute("aria-pressed", document.documentElement.classList.toggle("dark", dark));
  setDark(storage.get("dark") ?? matchMedia("(prefers-color-scheme: dark)").matches);
  button.addEventListener("click", () => {
    const dark = !document.documentElement.classList.contains("dark");
    storage.set("dark", dark);
    setDark(dark);
  });
}
