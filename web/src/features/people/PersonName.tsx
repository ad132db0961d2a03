interface Person {
  name: string;
  login: string;
}

/** Returns a name with its login, because two people may share a name. */
export const describePerson = ({ name, login }: Person) => (name && name !== login ? `${name} · ${login}` : login);

export function PersonName({ person: { name, login } }: { person: Person }) {
  return (
    <span className="two-lines wrap">
      {name || login}
      {name && name !== login && <small className="muted">{login}</small>}
    </span>
  );
}
