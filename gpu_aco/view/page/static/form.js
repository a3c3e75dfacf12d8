// The search's form. The server describes the fields and checks their values; a blank one is the default.

const byId = (id) => document.getElementById(id);
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const note = (id, text) => Object.assign(byId(id), { hidden: !text, textContent: text });

export class SettingsForm {
  #form = byId("settings");
  #fields = new Map();
  #pending = null; // the last change, until the server has answered it

  constructor({ fields, algorithms, usual }, submit) {
    Object.assign(this, { algorithms, usual });
    for (const { name, label, help, choices, own, blank } of fields) {
      const input = choices ? element("select", { name }) : element("input", { name, inputMode: "decimal", autocomplete: "off" });
      if (choices) input.append(...["", ...choices].map((choice) => new Option(choice, choice)));
      input.addEventListener("focus", () => {
        note("help", help);
        row.scrollIntoView({ block: "nearest" });
      });
      input.addEventListener("blur", () => note("help", null));
      const row = element("label", { title: help });
      row.append(element("span", { textContent: label }), input);
      byId(own ? "own-fields" : "common-fields").append(row);
      this.#fields.set(name, { input, row, own, blank });
    }
    this.#form.addEventListener("submit", (event) => event.preventDefault());
    this.#form.addEventListener("change", ({ target }) => {
      this.#arrange();
      const entries = [...this.#fields].filter(([, { input, row }]) => !row.hidden && input.value.trim());
      const sent = submit(Object.fromEntries(entries.map(([name, { input }]) => [name, input.value.trim()])))
        .then(() => this.#blame(null), (error) => this.#blame(error.message, target))
        .then(() => this.#pending === sent && (this.#pending = null));
      this.#pending = sent;
    });
  }

  /** Shows what the server holds, which another tab may have set. */
  show(values) {
    if (this.#pending) return;
    for (const [name, { input }] of this.#fields) {
      if (input !== document.activeElement || input.tagName === "SELECT") input.value = values[name] ?? "";
    }
    this.#arrange();
    this.#blame(null);
  }

  /** Whether the server holds what the form shows. If not, the faulty field gets the focus. */
  async accepted() {
    await this.#pending;
    const faulty = this.#form.querySelector('[aria-invalid="true"]');
    faulty?.focus();
    return !faulty;
  }

  #arrange() {
    const [algorithm, backend] = ["algorithm", "backend"].map((name) => this.#fields.get(name));
    algorithm.blank = this.usual[backend.input.value || backend.blank];
    const defaults = this.algorithms[algorithm.input.value || algorithm.blank];
    for (const [name, { input, row, own, blank }] of this.#fields) {
      row.hidden = own && !(name in defaults);
      const text = (own ? defaults[name] : blank) ?? "auto";
      if (input.tagName === "INPUT") input.placeholder = text;
      else for (const option of input.options) {
        if (!option.value) option.text = text;
        option.hidden = option.value === text && !option.selected; // the blank option stands for it
      }
    }
  }

  #blame(message, input) {
    note("fault", message);
    if (message && !this.#form.querySelector('[aria-invalid="true"]')) input.ariaInvalid = "true";
    if (!message) for (const field of this.#fields.values()) field.input.ariaInvalid = null;
  }
}
