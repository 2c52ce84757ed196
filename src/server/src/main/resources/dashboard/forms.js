// Keeps what was typed into a form until it has been used.

const DRAFT = "sluice-job-draft";

// The draft includes the form's idempotency key, so a job whose answer was lost is not stored again after a reload.
function saveDraft({ target }) {
  const form = target.closest(".job-form");
  // The storage would refuse a few megabytes, and Sluice refuses more than one.
  if (form && form.elements.job.value.length <= 2 ** 20) sessionStorage.setItem(DRAFT, JSON.stringify(Object.fromEntries(new FormData(form))));
}

htmx.onLoad(() => {
  const draft = JSON.parse(sessionStorage.getItem(DRAFT) ?? "{}");
  for (const form of document.querySelectorAll(".job-form:not([data-keep])")) {
    form.toggleAttribute("data-keep", true);
    for (const [name, value] of Object.entries(draft)) form.elements[name].value = value;
  }
});
document.addEventListener("input", saveDraft);
document.addEventListener("submit", saveDraft, { capture: true });
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.successful && detail.requestConfig.elt.matches(".job-form")) sessionStorage.removeItem(DRAFT);
});

const filters = document.getElementById("filters");

// Leaves the filters that are not set out of the address.
filters?.addEventListener("formdata", ({ formData }) => {
  const set = [...formData].filter(([, value]) => value !== "");
  for (const name of new Set(formData.keys())) formData.delete(name);
  for (const [name, value] of set) formData.append(name, value);
});

// A state's tab takes along the filters that are typed but not yet applied.
document.getElementById("states")?.addEventListener("click", (event) => {
  const tab = event.target.closest("a");
  if (!tab || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const shown = filters.elements.state.value;
  filters.elements.state.value = new URL(tab.href).searchParams.get("state") ?? "";
  filters.requestSubmit();
  // This page may come back from the history.
  filters.elements.state.value = shown;
});
