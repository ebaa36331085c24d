interface Releasable {
  release(): void;
}

/** Things that are released together, such as the buffers of one upload, however far it got. */
export class HandleGroup {
  readonly #members: Releasable[] = [];

  add<Member extends Releasable>(member: Member): Member {
    this.#members.push(member);
    return member;
  }

  release(): void {
    for (const member of this.#members.splice(0)) member.release();
  }
}
