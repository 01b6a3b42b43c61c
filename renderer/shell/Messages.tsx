import { TriangleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { dismissMessage, useMessage } from '../state/messages';
import { IconButton } from '../widgets/IconButton';

export function Messages(): ReactNode {
  const { message } = useMessage();
  if (!message) return null;
  return (
    <div
      className={message.isProblem ? 'message problem' : 'message'}
      role={message.isProblem ? 'alert' : 'status'}
    >
      {message.isProblem && <TriangleAlert size={16} />}
      <p>{message.text}</p>
      <IconButton icon={X} label="Dismiss" onPress={dismissMessage} />
    </div>
  );
}
