// The server's projects, and the one that the reader works in.
import { get } from "./api.js";

export let projects = [];
export let needsToken = false;

export async function loadProjects(signal) {
  if (!projects.length) ({ projects, token: needsToken } = await get("projects", {}, signal));
}

export function project() {
  return projects.find(({ id }) => id === localStorage.getItem("vihje.project")) ?? projects[0];
}

export const setProject = (id) => localStorage.setItem("vihje.project", id);
