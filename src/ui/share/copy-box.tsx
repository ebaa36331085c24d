import { Check, Copy } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { Button } from '../widgets/button.tsx';

export function CopyBox({ label, text }: { label: string; text: string }): ReactNode {
  const [copy, setCopy] = useState<'untried' | 'done' | 'refused'>('untried');
  const box = useRef<HTMLInputElement>(null);
  const copyText = (): void => {
    const refused = (): void => {
      box.current?.select();
      setCopy('refused');
    };
    navigator.clipboard.writeText(text).then(() => setCopy('done'), refused);
  };
  return (
    <>
      <div className="share-row">
        <input ref={box} aria-label={label} value={text} readOnly onFocus={(event) => event.currentTarget.select()} />
        <Button variant="primary" icon={copy === 'done' ? Check : Copy} onClick={copyText}>
          {copy === 'done' ? 'Copied' : 'Copy'}
        </Button>
      </div>
      {copy === 'refused' && (
        <p className="hint">The browser keeps its clipboard closed. The text is selected: copy it by hand.</p>
      )}
    </>
  );
}
