package io.github.delayqueue.spring;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.BeansException;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.util.ClassUtils;

/** What a context tells of its beans without making one. */
record BeanCatalog(ConfigurableListableBeanFactory beans) {
  private static final String BOOT = "org.springframework.boot.";

  /**
   * A scoped proxy stands for its target. A {@link FactoryBean} has a name beside its product's.
   */
  List<String> names() {
    Set<String> names = new LinkedHashSet<>();
    beans.getBeanNamesIterator().forEachRemaining(names::add);
    names.removeIf(
        name -> beans.containsBeanDefinition(name) && beans.getBeanDefinition(name).isAbstract());
    Collections.addAll(names, beans.getBeanNamesForType(FactoryBean.class, true, false));
    names.removeIf(ScopedProxyUtils::isScopedTarget);
    return new ArrayList<>(names);
  }

  String targetOf(String name) {
    String target = ScopedProxyUtils.getTargetBeanName(name);
    return beans.containsBeanDefinition(target) ? target : name;
  }

  /** Returns {@code Object} if the type is not known. */
  Class<?> typeOf(String name) {
    String target = targetOf(name);
    try {
      // Unlike the call below, this one makes no lazy FactoryBean to ask it.
      if (beans.getType(target, false) == null) {
        return Object.class;
      }
      Object singleton = beans.isFactoryBean(target) ? null : beans.getSingleton(target);
      Class<?> type =
          singleton == null
              ? AutoProxyUtils.determineTargetClass(beans, target)
              : AopProxyUtils.ultimateTargetClass(singleton);
      return type == null ? Object.class : ClassUtils.getUserClass(type);
    } catch (BeansException | LinkageError unusable) {
      // A lazy bean that cannot be made does not stop an application that never asks for it.
      return Object.class;
    }
  }

  /** Whether the application's code has yet to make the object, and so to choose its class. */
  boolean mayBeOfASubtype(String name) {
    String target = targetOf(name);
    if (!beans.containsBeanDefinition(target)
        || !(beans.getMergedBeanDefinition(target) instanceof AbstractBeanDefinition definition)
        || definition.getRole() != BeanDefinition.ROLE_APPLICATION
        || name.startsWith(BOOT)
        || String.valueOf(definition.getFactoryBeanName()).startsWith(BOOT)) {
      return false;
    }
    Class<?> type = typeOf(name);
    boolean isMadeByCode =
        definition.getFactoryMethodName() != null || definition.getInstanceSupplier() != null;
    return !Modifier.isFinal(type.getModifiers())
        && ((isMadeByCode && !beans.containsSingleton(target)) || isProduct(target));
  }

  private boolean isProduct(String name) {
    try {
      return beans.isFactoryBean(name);
    } catch (BeansException | LinkageError unusable) {
      return false;
    }
  }
}
