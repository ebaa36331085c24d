import { newId, type NodeId } from '../scene/document.ts';
import type { Offer } from './session.ts';
import type { Workbench } from './workbench.ts';

export function showOffer(workbench: Workbench, offer: Omit<Offer, 'id'>): void {
  const id = newId();
  const accept = (): void => {
    dismissOffers(workbench, (other) => other.id === id);
    offer.accept();
  };
  workbench.session.setState(({ offers }) => ({ offers: [...offers, { ...offer, id, accept }] }));
}

export function dismissOffers(workbench: Workbench, isMeant: (offer: Offer) => boolean): void {
  const { offers } = workbench.session.getState();
  if (offers.some(isMeant)) workbench.session.setState({ offers: offers.filter((offer) => !isMeant(offer)) });
}

/** Once an object has been given a size, what was offered about its size is stale. */
export const dismissOffersAbout = (workbench: Workbench, id: NodeId): void =>
  dismissOffers(workbench, ({ node, isAboutUp }) => node === id && !isAboutUp);
