// The server's projects, and the one that this tab works in.
import { get, token } from "./api.js";
import { href, projectId, query } from "./router.js";

export let projects = [];
let needsToken = false;

const find = (id) => projects.find((one) => one.id === id);

/** Among named projects, the top level of the settings is the first only if it has something. */
function first() {
  const [top, named] = projects;
  return named && !top.vocabulary && !top.register && top.title === top.id ? named : top;
}

export async function loadProjects(signal) {
  if (!projects.length) ({ projects, token: needsToken } = await get("projects", {}, signal));
  if (find(projectId()) || (projects.length === 1 && !projectId())) return;
  const { id } = find(localStorage.getItem("vihje.project")) ?? first();
  history.replaceState(history.state, "", query({ project: id }) + location.hash);
}

export const project = () => find(projectId()) ?? projects[0];

/** Loads the app afresh in that project, which new tabs then start in too. */
export function setProject(id, page) {
  localStorage.setItem("vihje.project", id);
  location.assign(query({ project: id }) + href(page));
}

/** Whether the archive can be asked without prompting for a token. */
export const isAuthorised = () => !needsToken || token();
