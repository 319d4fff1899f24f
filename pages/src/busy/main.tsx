// Stands in for a poll's page while the poll cannot be read. No browser retries a page by itself.

import "../shared/base.css";
import { speakReadersLanguage, t } from "../shared/language";
import { pause } from "../shared/pacing";
import { Message, mount } from "../shared/parts";

const Busy = () => <Message heading={t("No connection. Trying again…")} />;

speakReadersLanguage();
mount(<Busy />);
pause(3).then(() => location.reload());
