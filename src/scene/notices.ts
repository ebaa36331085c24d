import { sessionStore, type Alert, type Offer } from './session-store.ts';

const MAX_ALERTS = 50;
let nextId = 1;

/** A message that is already showing is not shown twice. */
export function showAlert(message: string, severity: Alert['severity'] = 'error'): void {
  sessionStore.setState(({ alerts }) => ({
    alerts: [...alerts.filter((alert) => alert.message !== message), { id: nextId++, severity, message }].slice(
      -MAX_ALERTS,
    ),
  }));
}

export function showOffer(offer: Omit<Offer, 'id'>): void {
  const id = nextId++;
  const accept = (): void => {
    dismissNotice(id);
    offer.accept();
  };
  sessionStore.setState(({ offers }) => ({ offers: [...offers, { ...offer, id, accept }] }));
}

/** Removes an alert or an offer. */
export function dismissNotice(id: number): void {
  sessionStore.setState(({ alerts, offers }) => ({
    alerts: alerts.filter((alert) => alert.id !== id),
    offers: offers.filter((offer) => offer.id !== id),
  }));
}

/** Once an object has been given a size, what was offered about its size is stale. */
export function dismissOffersAbout(node: Offer['node']): void {
  sessionStore.setState(({ offers }) => ({ offers: offers.filter((offer) => offer.node !== node) }));
}
